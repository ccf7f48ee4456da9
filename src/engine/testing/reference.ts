import { readFileSync } from 'node:fs';

export const fixture = (name: string) =>
  readFileSync(new URL(`../fixtures/${name}`, import.meta.url));

export const TINY_REFERENCE = JSON.parse(fixture('pytorch.json').toString());
export const SMOLLM_REFERENCE = JSON.parse(fixture('SmolLM2-135M-Instruct.json').toString());

export const idsOf = (tokens) => tokens.map(({ id }) => id);

/** The largest difference between the tokens' entropies and the expected ones. */
export function entropyError(tokens, expectedBits: number[]): number {
  return Math.max(...expectedBits.map((bits, at) => Math.abs(tokens[at].entropyBits - bits)));
}
