import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { holmAdjust, mcnemarExact, signFlipTest } from './significance.ts';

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
