import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createRandom } from '../../engine/random.ts';
import { bootstrapInterval, clusteredWilson, pairsNeeded, wilsonInterval } from './intervals.ts';

const width = ({ low, high }) => high - low;

describe('wilsonInterval', () => {
  // SciPy 1.17: binomtest(k, n).proportion_ci(method='wilson')
  it.each([
    [0, 10, 0, 0.2775328],
    [1, 1, 0.206549314, 1],
    [7, 20, 0.181191824, 0.567145723],
    [81, 263, 0.25528852, 0.366209577],
    [999, 1000, 0.994357441, 0.999823454],
  ])('agrees with SciPy on %i of %i', (right, count, low, high) => {
    expect(wilsonInterval(right, count)).toEqual({
      low: expect.closeTo(low, 8),
      high: expect.closeTo(high, 8),
    });
  });
});

describe('bootstrapInterval', () => {
  const clustersOf = (count, size) =>
    Array.from({ length: count }, (_, c) =>
      Array.from(
        { length: size + (size > 1 ? c % 4 : 0) },
        (_, i) => ((((c * c * 7 + i * i * 3 + c * i) % 17) / 16) * (1 + (c % 3))) / 3,
      ),
    );

  // SciPy 1.17: the mean; bootstrap((sums, sizes), paired=True, method='percentile',
  // n_resamples=100000) of their ratio; and t.ppf(0.975, clusters - 1).
  it.each([
    [400, 1, 0.333229, 0.311146, 0.355573, 1.965927],
    [24, 8, 0.320358, 0.260654, 0.381043, 2.068658],
    [8, 25, 0.312598, 0.209289, 0.427429, 2.364624],
    [3, 30, 0.329525, 0.161806, 0.570313, 4.302653],
  ])("is SciPy's interval, stretched to t, for %i clusters", (count, size, mean, low, high, t) => {
    const stretched = (end) => mean + ((end - mean) * Math.sqrt(count / (count - 1)) * t) / 1.96;
    const interval = bootstrapInterval(clustersOf(count, size), 1, -1);
    const tolerance = 0.03 * (high - low);
    expect(Math.abs(interval.low - stretched(low))).toBeLessThan(tolerance);
    expect(Math.abs(interval.high - stretched(high))).toBeLessThan(tolerance);
  });

  it('is wider when the items of a pattern move together', () => {
    const patterns = Array.from({ length: 20 }, (_, at) => Array(10).fill(Number(at < 8)));
    const apart = patterns.flat().map((value) => [value]);
    const ratio = width(bootstrapInterval(patterns, 1)) / width(bootstrapInterval(apart, 1));
    expect(ratio).toBeGreaterThan(Math.sqrt(10) * 0.9);
  });

  it('claims no certainty from one cluster, or from items that all agree', () => {
    expect(bootstrapInterval([[1, 0, 1, 1]], 1, -1)).toEqual({ low: -1, high: 1 });
    expect(bootstrapInterval(Array(10).fill([0]), 1, -1)).toEqual({
      low: expect.closeTo(-0.2775, 4),
      high: expect.closeTo(0.2775, 4),
    });
  });

  it('holds the mean, stays in range and follows its seed', () => {
    const cluster = fc.array(fc.constantFrom(-1, 0, 0.25, 1), { minLength: 1 });
    const property = fc.property(fc.array(cluster, { minLength: 1 }), fc.nat(), (all, seed) => {
      const { low, high } = bootstrapInterval(all, seed, -1);
      const mean = all.flat().reduce((a, b) => a + b) / all.flat().length;
      const ordered = [-1, low, mean, high, 1];
      expect(ordered.toSorted((a, b) => a - b)).toEqual(ordered);
      expect(bootstrapInterval(all, seed, -1)).toEqual({ low, high });
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });
});

it("pairsNeeded agrees with the power formula on SciPy's quantiles", () => {
  expect(pairsNeeded(0.05, 0.2, 0.05) / 628).toBeCloseTo(1, 1.7);
  expect(pairsNeeded(0.05, 0.2, 0.05 / 4) / 893).toBeCloseTo(1, 1.7);
});

describe('clusteredWilson', () => {
  it("is Wilson's own where every item stands alone", () => {
    expect(clusteredWilson([[1], [0], [0], [1], [0]])).toEqual(wilsonInterval(2, 5));
  });

  it('gains nothing from copies of an item', () => {
    const items = Array.from({ length: 40 }, (_, at) => Number(at < 10));
    const copied = clusteredWilson(items.map((value) => Array(7).fill(value)));
    expect(width(copied)).toBeGreaterThanOrEqual(width(wilsonInterval(10, 40)));
    expect(width(copied)).toBeLessThan(1.1 * width(wilsonInterval(10, 40)));
  });

  it('covers the true share about 95 times in 100 where patterns differ', () => {
    const random = createRandom(6);
    const covered = Array.from({ length: 1000 }, () => {
      const clusters = Array.from({ length: 14 }, () => {
        const chance = random.pick([0.02, 0.02, 0.1, 0.46]);
        return Array.from({ length: 6 }, () => Number(random.float() < chance));
      });
      const { low, high } = clusteredWilson(clusters);
      return low <= 0.15 && 0.15 <= high;
    });
    expect(covered.filter(Boolean).length).toBeGreaterThan(930);
  });
});
