import { sum } from 'simple-statistics';
import { createRandom } from '../../engine/random.ts';
import { RESAMPLES } from './intervals.ts';

/** The exact two-sided p-value: under no difference, each changed item is a coin toss. */
export function mcnemarExact(fixes: number, breaks: number): number {
  const changed = fixes + breaks;
  // In logarithms, since 2 to the minus 1,100 is zero in a double.
  let logChance = -changed * Math.LN2;
  let tail = 0;
  for (let count = 0; count <= Math.min(fixes, breaks); count++) {
    tail += Math.exp(logChance);
    logChance += Math.log((changed - count) / (count + 1));
  }
  return Math.min(1, 2 * tail);
}

/** The same question for graded differences: how often flipping signs gives as large a total. */
export function signFlipTest(differences: number[], seed: number): number {
  const random = createRandom(seed);
  const changes = differences.filter((difference) => difference !== 0);
  const observed = Math.abs(sum(changes)) - 1e-12;
  let asLarge = 0;
  for (let trial = 0; trial < RESAMPLES; trial++) {
    let total = 0;
    for (const value of changes) total += random.float() < 0.5 ? value : -value;
    if (Math.abs(total) >= observed) asLarge++;
  }
  return (asLarge + 1) / (RESAMPLES + 1);
}

/** Holm's correction: the best of many arms looks good by luck more often than one arm does. */
export function holmAdjust(pValues: number[]): number[] {
  const adjusted = [...pValues];
  let floor = 0;
  [...pValues.keys()]
    .sort((a, b) => pValues[a] - pValues[b])
    .forEach((index, rank) => {
      floor = Math.max(floor, Math.min(1, (pValues.length - rank) * pValues[index]));
      adjusted[index] = floor;
    });
  return adjusted;
}
