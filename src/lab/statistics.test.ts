import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createRandom } from '../engine/random.ts';
import {
  auroc,
  bootstrapInterval,
  clusteredWilson,
  cohensKappa,
  holmAdjust,
  kappaInterval,
  mcnemarExact,
  pairsNeeded,
  signFlipTest,
  wilsonInterval,
} from './statistics.ts';

it("agrees with SciPy's mannwhitneyu over the number of pairs, ties included", () => {
  const cases = Array.from({ length: 30 }, (_, at) => {
    const score = (at * 7) % 11;
    return { score, positive: score + (at % 5) > 8 };
  });
  expect(auroc(cases)).toBeCloseTo(0.9449760765550238, 12);
});

it('is the share of pairs in the right order, or null without both kinds', () => {
  const one = fc.record({ score: fc.integer({ min: -3, max: 3 }), positive: fc.boolean() });
  const property = fc.property(fc.array(one), (cases) => {
    const pairs = cases.flatMap((a) =>
      cases.flatMap((b) =>
        a.positive && !b.positive ? (Math.sign(a.score - b.score) + 1) / 2 : [],
      ),
    );
    expect(auroc(cases)).toBe(pairs.length ? pairs.reduce((a, b) => a + b) / pairs.length : null);
  });
  fc.assert(property, { seed: 1 });
});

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

const table = (both, firstOnly, secondOnly, neither) => [
  ...Array(both).fill([true, true]),
  ...Array(firstOnly).fill([true, false]),
  ...Array(secondOnly).fill([false, true]),
  ...Array(neither).fill([false, false]),
];

describe('cohensKappa', () => {
  it('is agreement beyond chance', () => {
    expect(cohensKappa(table(20, 5, 10, 15))).toBeCloseTo(0.4, 12);
    expect(cohensKappa(table(3, 0, 0, 9))).toBe(1);
    expect(cohensKappa(table(0, 4, 4, 0))).toBe(-1);
    expect(cohensKappa(table(78, 0, 22, 0))).toBe(0);
  });

  it('is null where chance alone agrees every time', () => {
    expect([cohensKappa([]), cohensKappa(table(5, 0, 0, 0))]).toEqual([null, null]);
  });

  it('lies from -1 to 1, whichever rater or label comes first', () => {
    const property = fc.property(fc.array(fc.tuple(fc.boolean(), fc.boolean())), (pairs) => {
      const kappa = cohensKappa(pairs);
      expect(Math.abs(kappa ?? 0)).toBeLessThanOrEqual(1);
      expect(cohensKappa(pairs.map(([a, b]) => [!b, !a]))).toBe(kappa);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('kappaInterval', () => {
  const pairs = table(20, 5, 10, 15);
  const single = kappaInterval(
    pairs.map((pair) => [pair]),
    0,
  );

  it('is near the large-sample interval, 0.15 to 0.65', () => {
    expect(single.low).toBeCloseTo(0.15, 1);
    expect(single.high).toBeCloseTo(0.65, 1);
  });

  it('gains nothing from copies within a cluster', () => {
    expect(
      kappaInterval(
        pairs.map((pair) => [pair, pair]),
        0,
      ),
    ).toEqual(single);
  });

  it('knows nothing from one cluster', () => {
    expect(kappaInterval([pairs], 0)).toEqual({ low: -1, high: 1 });
  });
});

describe('mcnemarExact', () => {
  // SciPy 1.17: binomtest(fixes, fixes + breaks).pvalue
  it.each([
    [5, 0, 0.0625],
    [6, 0, 0.03125],
    [3, 12, 0.03515625],
    [10, 10, 1],
    [40, 22, 0.030015864349067285],
    [1300, 1100, 4.8184641033802e-5],
  ])('agrees with SciPy on %i fixes and %i breaks', (fixes, breaks, pValue) => {
    expect(mcnemarExact(fixes, breaks) / pValue).toBeCloseTo(1, 8);
    expect(mcnemarExact(breaks, fixes) / pValue).toBeCloseTo(1, 8);
  });

  it('finds nothing where nothing changed', () => {
    expect(mcnemarExact(0, 0)).toBe(1);
  });
});

describe('signFlipTest', () => {
  it("agrees with SciPy's exact permutation_test", () => {
    const differences = Array.from({ length: 14 }, (_, at) => (((at * 37) % 23) - 8) / 40);
    expect(Math.abs(signFlipTest(differences, 1) - 0.22583)).toBeLessThan(0.02);
  });

  it('is never zero, and is one where nothing changed', () => {
    expect(signFlipTest(Array(50).fill(0.1), 1)).toBe(1 / 4001);
    expect(signFlipTest([0, 0, 0], 1)).toBe(1);
  });
});

describe('holmAdjust', () => {
  it('multiplies by the number of tests left, and keeps the order', () => {
    const expected = [0.03, 0.06, 0.06, 0.02].map((value) => expect.closeTo(value, 12));
    expect(holmAdjust([0.01, 0.04, 0.03, 0.005])).toEqual(expected);
  });

  it('rejects just what the step-down procedure rejects', () => {
    const pValues = fc.uniqueArray(fc.integer({ min: 1, max: 700 }).map((at) => at / 10_007));
    const property = fc.property(pValues, (values) => {
      const sorted = values.toSorted((a, b) => a - b);
      const firstKept = sorted.find((value, rank) => value > 0.05 / (values.length - rank)) ?? 1;
      const rejected = holmAdjust(values).map((value) => value < 0.05);
      expect(rejected).toEqual(values.map((value) => value < firstKept));
    });
    fc.assert(property, { seed: 1 });
  });
});
