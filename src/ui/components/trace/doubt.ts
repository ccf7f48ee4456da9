import { surpriseBits } from '../../../lab/probes/surprise.ts';
import { rolesOf } from '../../../reflection/gate/roles.ts';
import type { Alternative, Token } from '../../../engine/model.ts';
import { overlapping, type Range } from '../markdown/marks.ts';
import type { Mark } from '../markdown/tree.ts';

/** The entropy in bits at which each step of the tint begins. */
export const TINT_STEPS = [0.5, 1, 2, 4];

/** The same for surprise, which runs higher. */
export const SURPRISE_STEPS = [1, 2, 4, 8];

/** More bits than any vocabulary has, so doubt about the answer outweighs all doubt about wording. */
const CARRYING_WEIGHT = 32;

export interface TokenMark extends Mark {
  /** Whether the token carries the answer, and so counts towards the gate's score. */
  carries: boolean;
  faulty: boolean;
  /** The model read this token and did not choose it, so its surprise is shown, not its entropy. */
  given?: boolean;
  isThought?: boolean;
}

/** One mark for each token that has text, in order. A mark's id is the index of its token. */
export function markTokens(
  tokens: readonly Token[],
  question: string,
  faults: readonly Range[],
): TokenMark[] {
  const roles = rolesOf(tokens, question);
  const marks = spansOf(tokens, ({ entropyBits }) => entropyBits).map(({ bits, last, ...span }) => {
    const carries = roles[last] !== 'wording';
    const step = TINT_STEPS.filter((least) => bits >= least).length;
    const weight = carries && step > 0 ? CARRYING_WEIGHT + bits : bits;
    return { ...span, class: tintClass(step, carries), weight, carries, faulty: false };
  });
  for (const mark of faults.flatMap((fault) => overlapping(marks, fault))) {
    Object.assign(mark, { faulty: true, class: 'marked-fault', weight: Number.MAX_VALUE });
  }
  return marks;
}

/** The same for thinking, none of which the gate scores. */
export function markThought(tokens: readonly Token[]): TokenMark[] {
  return spansOf(tokens, ({ entropyBits }) => entropyBits).map(({ bits, last, ...span }) => {
    const step = TINT_STEPS.filter((least) => bits >= least).length;
    const look = { class: step === 0 ? '' : `${tintClass(step, false)} thought`, weight: bits };
    return { ...span, ...look, carries: false, faulty: false, isThought: true };
  });
}

/** The same for tokens that the model only read, tinted by how much each surprised it. */
export function markGiven(tokens: readonly Token[]): TokenMark[] {
  return spansOf(tokens, surpriseBits).map(({ bits, last, ...span }) => {
    const step = SURPRISE_STEPS.filter((least) => bits >= least).length;
    const look = { class: surpriseClass(step), weight: bits };
    return { ...span, ...look, carries: false, faulty: false, given: true };
  });
}

interface Span extends Range {
  /** The token that speaks for the span, and the one that ends it. */
  id: number;
  last: number;
  bits: number;
}

function spansOf(tokens: readonly Token[], bitsOf: (token: Token) => number): Span[] {
  const spans: Span[] = [];
  let [end, id] = [0, 0];
  tokens.forEach((token, index) => {
    // Where several tokens spell one character, the one with the most bits speaks for it.
    if (bitsOf(token) > bitsOf(tokens[id])) id = index;
    if (!token.text) return;
    end += token.text.length;
    // The space before a word stays clear, or it would leave a tinted stub at the end of a line.
    const start = end - (token.text.trimStart() || token.text).length;
    spans.push({ id, last: index, start, end, bits: bitsOf(tokens[id]) });
    id = index + 1;
  });
  return spans;
}

export function surpriseClass(step: number): string {
  return step === 0 ? '' : `${tintClass(step, true)} surprise`;
}

export function shownBits(token: Token, { given }: Pick<TokenMark, 'given'>): number {
  return given ? surpriseBits(token) : token.entropyBits;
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
