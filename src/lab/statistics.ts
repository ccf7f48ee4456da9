// Confidence intervals, significance tests and measures of agreement. Resampling is always seeded.
import { mean, probit, quantileSorted, sum } from 'simple-statistics';
import { createRandom } from '../engine/random.ts';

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

/**
 * Wilson's interval for a share of ones, on the effective sample size of these clusters
 * (Korn and Graubard). Unlike a bootstrap, it holds for shares near 0.
 */
export function clusteredWilson(clusters: Cluster[]): Interval {
  const values = clusters.flat();
  const [count, share, groups] = [values.length, mean(values), clusters.length];
  if (groups === count || groups < 2) return wilsonInterval(sum(values), count);
  const residuals = clusters.map((cluster) => (sum(cluster) - share * cluster.length) ** 2);
  const between = (sum(residuals) * groups) / (groups - 1) / count ** 2;
  const designEffect = between === 0 ? 1 : Math.max(1, between / ((share * (1 - share)) / count));
  const fewClusters = (studentQuantile(count - 1) / studentQuantile(groups - 1)) ** 2;
  const effectiveCount = (count / designEffect) * fewClusters;
  return wilsonInterval(share * effectiveCount, effectiveCount);
}

/**
 * A percentile bootstrap of the mean, which resamples whole clusters. Values lie from `min` to 1.
 * The plain percentiles are too narrow for a few clusters, so they are stretched to Student's t.
 */
export function bootstrapInterval(clusters: Cluster[], seed: number, min = 0): Interval {
  const { length } = clusters;
  if (length < 2) return { low: min, high: 1 };
  const values = clusters.flat();
  const centre = mean(values);
  const means = resampledMeans(clusters, seed);
  const [low, high] = [quantileSorted(means, 0.025), quantileSorted(means, 0.975)];
  if (high - low < 1e-12) {
    // A sample with no spread is not certain: this share of all items could still have any value.
    const unseen = wilsonInterval(0, values.length).high;
    return { low: centre + unseen * (min - centre), high: centre + unseen * (1 - centre) };
  }
  const stretch = (Math.sqrt(length / (length - 1)) * studentQuantile(length - 1)) / Z;
  return {
    low: Math.max(min, centre + (low - centre) * stretch),
    high: Math.min(1, centre + (high - centre) * stretch),
  };
}

function resampledMeans(clusters: Cluster[], seed: number): number[] {
  const random = createRandom(seed);
  const sums = Float64Array.from(clusters, (cluster) => sum(cluster));
  const sizes = Uint32Array.from(clusters, ({ length }) => length);
  return Array.from({ length: RESAMPLES }, () => {
    // Live results redo millions of draws, so these come from an inline xorshift.
    let state = random.int(1, 2 ** 31 - 1);
    let total = 0;
    let count = 0;
    for (let draw = 0; draw < sums.length; draw++) {
      state ^= state << 13;
      state ^= state >>> 17;
      state ^= state << 5;
      const cluster = Math.floor(((state >>> 0) / 2 ** 32) * sums.length);
      total += sums[cluster];
      count += sizes[cluster];
    }
    return total / count;
  }).sort((a, b) => a - b);
}

/** The 97.5th percentile of Student's t: exact up to 3 degrees of freedom, then Fisher's series. */
export function studentQuantile(freedom: number): number {
  const series = Z + 2.37227 / freedom + 2.8225 / freedom ** 2 + 2.556 / freedom ** 3;
  return [12.7062, 4.3027, 3.1824][freedom - 1] ?? series + 1.59 / freedom ** 4;
}

/** The sample size that detects a mean difference of `gap` with 80% power, at this level. */
export function pairsNeeded(gap: number, variance: number, level: number): number {
  return Math.ceil(((probit(1 - level / 2) + probit(0.8)) ** 2 * variance) / gap ** 2);
}

/** McNemar's exact two-sided p-value: under no difference, each changed item is a coin toss. */
export function mcnemarExact(fixes: number, breaks: number): number {
  const changed = fixes + breaks;
  // The terms are logarithms, since 2 to the minus 1,100 is zero in a double.
  let logChance = -changed * Math.LN2;
  let tail = 0;
  for (let count = 0; count <= Math.min(fixes, breaks); count++) {
    tail += Math.exp(logChance);
    logChance += Math.log((changed - count) / (count + 1));
  }
  return Math.min(1, 2 * tail);
}

/** A permutation test for graded differences: how often flipping signs gives as large a total. */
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

/** The chance that a positive scores above a negative, a tie counting half. Null without both. */
export function auroc(cases: { score: number; positive: boolean }[]): number | null {
  const byScore = new Map<number, { positives: number; negatives: number }>();
  for (const { score, positive } of cases.toSorted((a, b) => a.score - b.score)) {
    const tally = byScore.get(score) ?? { positives: 0, negatives: 0 };
    tally[positive ? 'positives' : 'negatives']++;
    byScore.set(score, tally);
  }
  let wins = 0;
  let below = 0;
  for (const { positives, negatives } of byScore.values()) {
    wins += positives * (below + negatives / 2);
    below += negatives;
  }
  const pairs = below * (cases.length - below);
  return pairs === 0 ? null : wins / pairs;
}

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

/** A percentile bootstrap that resamples whole clusters, and skips samples with no kappa. */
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
