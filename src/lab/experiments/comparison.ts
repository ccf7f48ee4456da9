import { mean, variance } from 'simple-statistics';
import {
  bootstrapInterval,
  mcnemarExact,
  signFlipTest,
  type Cluster,
  type Interval,
} from '../statistics.ts';
import type { Item } from '../tasks/task.ts';

/** A paired comparison of two arms, on the items that both have finished. */
export interface Comparison {
  n: number;
  /** How many clusters the bootstrap resamples: patterns, or else single items. */
  clusters: number;
  /** The mean gain in credit, from -1 to 1. */
  difference: number;
  interval: Interval;
  variance: number;
  /** The exact McNemar test, or a sign-flip test on a graded task. Both assume independent items. */
  pValue: number;
  /** Items that went from wrong to right, and from right to wrong. Null on a graded task. */
  fixes: number | null;
  breaks: number | null;
}

export interface Observation {
  item: Pick<Item, 'id' | 'pattern'>;
  value: number;
}

/** Groups generated items by pattern. Any other item is a cluster of its own. */
export function clustered(observations: Observation[]): Cluster[] {
  const clusters = new Map<string | Observation['item'], Cluster>();
  for (const { item, value } of observations) {
    const key = item.pattern ?? item;
    if (!clusters.has(key)) clusters.set(key, []);
    clusters.get(key)!.push(value);
  }
  return [...clusters.values()];
}

export function compare(
  arm: Observation[],
  baseline: Observation[],
  graded: boolean,
  seed: number,
): Comparison | null {
  const before = new Map(baseline.map(({ item, value }) => [item, value]));
  const gains = arm
    .filter(({ item }) => before.has(item))
    .map(({ item, value }) => ({ item, value: value - before.get(item)! }));
  if (gains.length === 0) return null;
  const values = gains.map(({ value }) => value);
  const clusters = clustered(gains);
  const fixes = values.filter((gain) => gain > 0).length;
  const breaks = values.filter((gain) => gain < 0).length;
  return {
    n: values.length,
    clusters: clusters.length,
    difference: mean(values),
    interval: bootstrapInterval(clusters, seed, -1),
    variance: variance(values),
    pValue: graded ? signFlipTest(values, seed) : mcnemarExact(fixes, breaks),
    fixes: graded ? null : fixes,
    breaks: graded ? null : breaks,
  };
}
