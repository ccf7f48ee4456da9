import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { hash32 } from './checksum.ts';

export interface Random {
  /** Draws from [0, 1). */
  float(): number;
  /** Both ends are included. */
  int(min: number, max: number): number;
  pick<T>(choices: readonly T[]): T;
  shuffled<T>(values: readonly T[]): T[];
}

/** Derives a separate seed for each purpose, so that no random stream depends on the order of others. */
export function deriveSeed(seed: number, ...purpose: (string | number)[]): number {
  return hash32(JSON.stringify([seed, ...purpose]));
}

export function createRandom(seed: number): Random {
  const generator = xoroshiro128plus(deriveSeed(seed));
  // The first outputs of this generator follow its seed closely.
  generator.jump();
  const int = (min: number, max: number): number => uniformInt(generator, min, max);
  return {
    int,
    float: () => uniformFloat64(generator),
    pick: (choices) => choices[int(0, choices.length - 1)],
    shuffled(values) {
      const result = [...values];
      for (let last = result.length - 1; last > 0; last--) {
        const other = int(0, last);
        [result[last], result[other]] = [result[other], result[last]];
      }
      return result;
    },
  };
}

export function freshSeed(): number {
  return crypto.getRandomValues(new Uint32Array(1))[0] >>> 1;
}
