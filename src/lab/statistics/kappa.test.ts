import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { cohensKappa, kappaInterval } from './kappa.ts';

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
