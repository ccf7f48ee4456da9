import { rolesOf } from '../../reflection/gate/roles.ts';
import type { Alternative, Token } from '../../reflection/model.ts';
import { overlapping, type Range } from '../markdown/ranges.ts';
import type { Mark } from '../markdown/tree.ts';

/** The entropy in bits at which each step of the tint begins. */
export const TINT_STEPS = [0.5, 1, 2, 4];

/** More bits than any vocabulary has, so doubt about the answer outweighs all doubt about wording. */
const CARRYING_WEIGHT = 32;

export interface TokenMark extends Mark {
  /** Whether the token carries the answer, and so counts towards the gate's score. */
  carries: boolean;
  faulty: boolean;
}

/** One mark for each token that has text, in order. A mark's id is the index of its token. */
export function markTokens(
  tokens: readonly Token[],
  question: string,
  faults: readonly Range[],
): TokenMark[] {
  const roles = rolesOf(tokens, question);
  const marks: TokenMark[] = [];
  let [end, id] = [0, 0];
  tokens.forEach((token, index) => {
    // Where several tokens spell one character, the most doubtful speaks for it.
    if (token.entropyBits > tokens[id].entropyBits) id = index;
    if (!token.text) return;
    const bits = tokens[id].entropyBits;
    const carries = roles[index] !== 'wording';
    const step = TINT_STEPS.filter((least) => bits >= least).length;
    end += token.text.length;
    // The space before a word stays clear, or it would leave a tinted stub at the end of a line.
    const start = end - (token.text.trimStart() || token.text).length;
    const weight = carries && step > 0 ? CARRYING_WEIGHT + bits : bits;
    marks.push({ id, start, end, class: tintClass(step, carries), weight, carries, faulty: false });
    id = index + 1;
  });
  for (const mark of faults.flatMap((fault) => overlapping(marks, fault))) {
    Object.assign(mark, { faulty: true, class: 'marked-fault', weight: Number.MAX_VALUE });
  }
  return marks;
}

export function tintClass(step: number, carries: boolean): string {
  return step === 0 ? '' : `tint tint-${step}${carries ? ' carries' : ''}`;
}

/** The token's alternatives, best first, with the token itself among them. */
export function optionsOf({ id, text, logprob, alternatives }: Token): Alternative[] {
  const isListed = alternatives.some((alternative) => alternative.id === id);
  return isListed ? alternatives : [...alternatives, { id, text, logprob }];
}

/** A token's text with its white space made visible. */
export function spell(text: string): string {
  if (!text) return '(no text)';
  return text.replaceAll('\n', '↵').replaceAll('\t', '⇥').replaceAll(' ', '␣');
}

export function formatChance(logprob: number): string {
  const percent = Math.exp(logprob) * 100;
  if (percent < 0.05) return '<0.1%';
  return percent >= 99.95 && percent < 100 ? '>99.9%' : `${percent.toFixed(1)}%`;
}

/** False for a piece of a character, from which no branch could be spelt. */
export function isWholeText({ text }: Alternative): boolean {
  return !text.includes('\uFFFD');
}
