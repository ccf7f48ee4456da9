import { probit, quantileSorted, sum } from 'simple-statistics';
import { createRandom } from '../../reflection/random.ts';

/** A 95% interval. */
export interface Interval {
  low: number;
  high: number;
}

/** Observations that are not independent, such as the items of one pattern. */
export type Cluster = number[];

export const RESAMPLES = 4000;

const Z = 1.959963984540054;

export function wilsonInterval(successes: number, count: number): Interval {
  const centre = (successes + Z ** 2 / 2) / (count + Z ** 2);
  const spread = Math.sqrt((successes * (count - successes)) / count + Z ** 2 / 4);
  const half = (Z * spread) / (count + Z ** 2);
  return {
    low: successes === 0 ? 0 : centre - half,
    high: successes === count ? 1 : centre + half,
  };
}

/** A percentile bootstrap of the mean, which resamples whole clusters. */
export function bootstrapInterval(clusters: Cluster[], seed: number): Interval {
  const random = createRandom(seed);
  const sums = clusters.map((cluster) => sum(cluster));
  const means = Array.from({ length: RESAMPLES }, () => {
    let total = 0;
    let count = 0;
    for (let draw = 0; draw < clusters.length; draw++) {
      const picked = Math.floor(random.float() * clusters.length);
      total += sums[picked];
      count += clusters[picked].length;
    }
    return total / count;
  }).sort((a, b) => a - b);
  return { low: quantileSorted(means, 0.025), high: quantileSorted(means, 0.975) };
}

/** How many pairs would show a mean difference of `gap`, four times in five, at this level. */
export function pairsNeeded(gap: number, variance: number, level: number): number {
  return Math.ceil(((probit(1 - level / 2) + probit(0.8)) ** 2 * variance) / gap ** 2);
}
