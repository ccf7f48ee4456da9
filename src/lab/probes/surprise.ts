import { textOf, type Token } from '../../engine/model.ts';
import type { Surprise } from './probe.ts';
import type { Chain } from './problem.ts';

/** A token with a probability of 1/4 or more is one that the model might have written itself. */
const MIN_BITS = 2;
/** The least probability with which the mistake must beat as many random tokens of the chain. */
const MIN_WIN_RATE = 0.75;

export type Detection = 'noticed' | 'unclear' | 'missed';

export function surpriseBits({ logprob }: Pick<Token, 'logprob'>): number {
  return Math.max(0, -logprob / Math.LN2);
}

/** Whether each token lies in the mistake. The first token may begin before the chain does. */
function inMistake(tokens: Token[], { text, mistake }: Chain): boolean[] {
  let end = text.length - textOf(tokens).length;
  return tokens.map((token) => {
    const start = end;
    end += token.text.length;
    return mistake !== null && start < mistake.end && Math.max(end, start + 1) > mistake.start;
  });
}

export function surpriseAt(tokens: Token[], chain: Chain): Surprise | null {
  const inside = inMistake(tokens, chain);
  const others = tokens.filter((_, at) => !inside[at]).map(surpriseBits);
  if (others.length === tokens.length || others.length === 0) return null;
  const bits = tokens.reduce(
    (max, token, at) => Math.max(max, inside[at] ? surpriseBits(token) : 0),
    0,
  );
  return { bits, rank: others.filter((other) => other < bits).length / others.length };
}

/** Whether the model seems to have noticed the mistake. This is a rule of thumb, not a test. */
export function detectionOf(tokens: Token[], chain: Chain, { bits, rank }: Surprise): Detection {
  if (bits < MIN_BITS) return 'missed';
  // The peak of a long mistake ranks high by chance alone.
  const { length } = inMistake(tokens, chain).filter(Boolean);
  return rank ** length >= MIN_WIN_RATE ? 'noticed' : 'unclear';
}

/** Returns the most surprising token of the mistake, which must hold at least one. */
export function peakToken(tokens: Token[], chain: Chain): Token {
  const inside = inMistake(tokens, chain);
  return tokens
    .filter((_, at) => inside[at])
    .reduce((a, b) => (surpriseBits(b) > surpriseBits(a) ? b : a));
}
