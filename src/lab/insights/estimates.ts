import { sum } from 'simple-statistics';
import { studentQuantile, wilsonInterval, type Interval } from '../statistics.ts';

/** A figure with its 95% confidence interval and its sample size. */
export interface Estimate {
  value: number;
  /** Null for a sample of one. */
  interval: Interval | null;
  count: number;
}

export interface Rate extends Estimate {
  interval: Interval;
  hits: number;
}

export interface Difference extends Estimate {
  interval: Interval;
}

export function rateOf(hits: number, count: number): Rate | null {
  return count > 0
    ? { value: hits / count, interval: wilsonInterval(hits, count), hits, count }
    : null;
}

/**
 * `a` minus `b`, with an interval built from their own (Newcombe; Zou and Donner). For two rates it
 * also holds at small counts and at shares of 0 and 1, where the Wald interval has no width.
 */
export function differenceOf(a: Difference, b: Difference, correlation = 0): Difference {
  const value = a.value - b.value;
  const joined = (x: number, y: number): number =>
    Math.sqrt(Math.max(0, x ** 2 + y ** 2 - 2 * correlation * x * y));
  const low = value - joined(a.value - a.interval.low, b.interval.high - b.value);
  const high = value + joined(a.interval.high - a.value, b.value - b.interval.low);
  return { value, interval: { low, high }, count: a.count + b.count };
}

/** The share of replies that gained minus the share that lost. No reply does both. */
export function netRateOf(gains: number, losses: number, count: number): Difference | null {
  const [gained, lost] = [rateOf(gains, count), rateOf(losses, count)];
  if (!gained || !lost) return null;
  const odds = gains * losses && (gains * losses) / ((count - gains) * (count - losses));
  return { ...differenceOf(gained, lost, -Math.sqrt(odds)), count };
}

/** The ratio of two totals of non-negative amounts, with the delta method's interval. */
export function ratioOf(pairs: (readonly [above: number, below: number])[]): Estimate | null {
  const count = pairs.length;
  const whole = sum(pairs.map(([, below]) => below));
  if (whole === 0) return null;
  const value = sum(pairs.map(([above]) => above)) / whole;
  if (count < 2) return { value, interval: null, count };
  const squares = sum(pairs.map(([above, below]) => (above - value * below) ** 2));
  const half = (studentQuantile(count - 1) * Math.sqrt((squares * count) / (count - 1))) / whole;
  return { value, interval: { low: Math.max(0, value - half), high: value + half }, count };
}

export function meanOf(amounts: number[]): Estimate | null {
  return ratioOf(amounts.map((amount) => [amount, 1]));
}

export function hasInterval(estimate: Estimate | null): estimate is Difference {
  return Boolean(estimate?.interval);
}
