import type { Alternative, Token } from '../../../engine/model.ts';
import { surpriseBits } from '../../../lab/probes/surprise.ts';
import { rolesOf } from '../../../reflection/gate/roles.ts';
import { overlapping, type Mark, type Range } from '../markdown/marks.ts';

/** The entropy in bits at which each step of the tint begins. */
export const TINT_STEPS = [0.5, 1, 2, 4];

/** The steps for surprise, which reaches higher values than entropy. */
export const SURPRISE_STEPS = [1, 2, 4, 8];

/** This exceeds any entropy, so doubt about the answer outweighs all doubt about wording. */
const ANSWER_WEIGHT = 32;

export interface TokenMark extends Mark {
  /** Whether the token carries the answer, and so counts towards the gate's score. */
  carries?: boolean;
  /** Whether a check found a fault here. */
  faulty?: boolean;
  /** Whether the token is a name or a number in a claim that the model was unsure of. */
  isDoubtful?: boolean;
  /** The model read this token and did not choose it, so its surprise is shown, not its entropy. */
  given?: boolean;
  isThought?: boolean;
}

/** One mark for each token that has text, in order. A mark's id is the index of its token. */
export function markTokens(
  tokens: readonly Token[],
  question: string,
  faults: readonly Range[],
  doubtful: readonly Range[] = [],
): TokenMark[] {
  const roles = rolesOf(tokens, question);
  const marks = spansOf(tokens, entropyOf).map(({ bits, last, ...span }) => {
    const carries = roles[last] !== 'wording';
    const step = stepOf(bits, TINT_STEPS);
    const weight = carries && step > 0 ? ANSWER_WEIGHT + bits : bits;
    return {
      ...span,
      class: tintClass(step, carries && 'carries'),
      weight,
      carries,
      faulty: false,
    };
  });
  for (const mark of doubtful.flatMap((claim) => overlapping(marks, claim))) {
    if (mark.carries) Object.assign(mark, { isDoubtful: true, class: `${mark.class} doubtful` });
  }
  for (const mark of faults.flatMap((fault) => overlapping(marks, fault))) {
    Object.assign(mark, { faulty: true, class: 'marked-fault', weight: Number.MAX_VALUE });
  }
  return marks;
}

/** The marks that remain when the user has turned the tint off. */
export function withoutTint(marks: TokenMark[]): TokenMark[] {
  return marks
    .filter(({ faulty, isDoubtful, cites }) => faulty || isDoubtful || cites)
    .map((mark) => (mark.isDoubtful && !mark.faulty ? { ...mark, class: 'doubtful' } : mark));
}

/** Marks for thinking, none of which the gate scores. */
export function markThought(tokens: readonly Token[]): TokenMark[] {
  return spansOf(tokens, entropyOf).map(({ bits, last, ...span }) => {
    const tint = tintClass(stepOf(bits, TINT_STEPS), 'thought');
    return { ...span, class: tint, weight: bits, isThought: true };
  });
}

/** Marks for teacher-forced tokens, tinted by the surprise of each. */
export function markGiven(tokens: readonly Token[]): TokenMark[] {
  return spansOf(tokens, surpriseBits).map(({ bits, last, ...span }) => {
    const tint = tintClass(stepOf(bits, SURPRISE_STEPS), 'carries surprise');
    return { ...span, class: tint, weight: bits, given: true };
  });
}

/** The classes of trace.css for one step of the tint. Step 0 has no tint. */
export function tintClass(step: number, variant: string | false): string {
  return step === 0 ? '' : `tint tint-${step}${variant ? ` ${variant}` : ''}`;
}

const entropyOf = ({ entropyBits }: Token): number => entropyBits;
const stepOf = (bits: number, steps: number[]): number => steps.filter((min) => bits >= min).length;

interface Span extends Range {
  /** The index of the token that represents the span. */
  id: number;
  /** The index of the token that ends it. */
  last: number;
  bits: number;
}

function spansOf(tokens: readonly Token[], bitsOf: (token: Token) => number): Span[] {
  const spans: Span[] = [];
  let [end, id] = [0, 0];
  tokens.forEach((token, index) => {
    // Where several tokens spell one character, the one with the most bits represents it.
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

function shownBits(token: Token, { given }: Pick<TokenMark, 'given'>): number {
  return given ? surpriseBits(token) : token.entropyBits;
}

/** The token's alternatives, best first, with the token itself among them. */
export function optionsOf({ id, text, logprob, alternatives }: Token): Alternative[] {
  const isListed = alternatives.some((alternative) => alternative.id === id);
  return isListed ? alternatives : [...alternatives, { id, text, logprob }];
}

/** A token's text with its white space made visible. */
export function showWhitespace(text: string): string {
  if (!text) return '(no text)';
  return text.replaceAll('\n', '↵').replaceAll('\t', '⇥').replaceAll(' ', '␣');
}

export function formatChance(logprob: number): string {
  const percent = Math.exp(logprob) * 100;
  if (percent < 0.05) return '<0.1%';
  return percent >= 99.95 && percent < 100 ? '>99.9%' : `${percent.toFixed(1)}%`;
}

/** False for a token that holds only part of a character. A branch cannot start with one. */
export function isWholeText({ text }: Alternative): boolean {
  return !text.includes('\uFFFD');
}

/** False for a token whose probabilities a server did not give. */
export function isMeasured({ alternatives, entropyBits, logprob }: Token): boolean {
  return alternatives.length > 0 || entropyBits > 0 || logprob < 0;
}

/** Such as "1.25 bits". A server's entropy is a lower bound, but its surprise is exact. */
export function describeBits(
  token: Token,
  mark: TokenMark,
  isLowerBound: boolean,
  decimals: number,
): string {
  if (!isMeasured(token)) return 'Not measured';
  const bits = `${shownBits(token, mark).toFixed(decimals)} bits`;
  return isLowerBound && !mark.given ? `At least ${bits}` : bits;
}
