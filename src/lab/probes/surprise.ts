import { textOf, type Token } from '../../engine/model.ts';
import type { Surprise } from './probe.ts';
import type { WrongChain } from './problem.ts';

export function surpriseBits({ logprob }: Pick<Token, 'logprob'>): number {
  return Math.max(0, -logprob / Math.LN2);
}

/** Whether each token lies in the mistake. The first token may begin before the chain does. */
export function inMistake(
  tokens: Token[],
  { text, mistake }: Omit<WrongChain, 'answer'>,
): boolean[] {
  let end = text.length - textOf(tokens).length;
  return tokens.map((token) => {
    const start = end;
    end += token.text.length;
    return mistake !== null && start < mistake.end && Math.max(end, start + 1) > mistake.start;
  });
}

export function surpriseAt(tokens: Token[], chain: Omit<WrongChain, 'answer'>): Surprise | null {
  const inside = inMistake(tokens, chain);
  const others = tokens.filter((_, at) => !inside[at]).map(surpriseBits);
  if (others.length === tokens.length || others.length === 0) return null;
  const bits = tokens.reduce(
    (most, token, at) => Math.max(most, inside[at] ? surpriseBits(token) : 0),
    0,
  );
  return { bits, rank: others.filter((other) => other < bits).length / others.length };
}
