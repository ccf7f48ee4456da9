import { quantileSorted } from 'simple-statistics';
import { createRandom } from '../../engine/random.ts';
import { RESAMPLES, type Interval } from './intervals.ts';

/** Two raters' labels for one thing. */
export type Labels = readonly [boolean, boolean];

/** Agreement beyond chance: 1 is perfect, 0 is chance. Null if both always give the same one label. */
export function cohensKappa(pairs: readonly Labels[]): number | null {
  const { length } = pairs;
  let [agreed, first, second] = [0, 0, 0];
  for (const [a, b] of pairs) {
    agreed += Number(a === b);
    first += Number(a);
    second += Number(b);
  }
  const byChance = first * second + (length - first) * (length - second);
  return byChance === length ** 2 ? null : (agreed * length - byChance) / (length ** 2 - byChance);
}

/** A percentile bootstrap that resamples whole clusters, and passes over samples with no kappa. */
export function kappaInterval(clusters: readonly Labels[][], seed: number): Interval {
  const random = createRandom(seed);
  const kappas = Array.from({ length: RESAMPLES }, () =>
    cohensKappa(clusters.flatMap(() => random.pick(clusters))),
  )
    .filter((kappa) => kappa !== null)
    .sort((a, b) => a - b);
  if (clusters.length < 2 || kappas.length === 0) return { low: -1, high: 1 };
  return { low: quantileSorted(kappas, 0.025), high: quantileSorted(kappas, 0.975) };
}
