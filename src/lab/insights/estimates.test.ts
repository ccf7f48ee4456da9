import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRandom } from '../../engine/random.ts';
import { differenceOf, meanOf, netRateOf, rateOf, ratioOf } from './estimates.ts';

// Newcombe (1998), "Interval estimation for the difference between independent proportions", method 10.
test.each([
  [56, 70, 48, 80, 0.0524, 0.3339],
  [9, 10, 3, 10, 0.1705, 0.809],
  [0, 10, 0, 20, -0.1611, 0.2775],
  [10, 10, 0, 20, 0.6791, 1],
])('%i/%i less %i/%i has the published interval', (a, m, b, n, low, high) => {
  const { interval } = differenceOf(rateOf(a, m), rateOf(b, n));
  expect([interval.low, interval.high]).toEqual([expect.closeTo(low, 3), expect.closeTo(high, 3)]);
});

test('a net rate lies within its interval, which has width and stays within -1 and 1', () => {
  fc.assert(
    fc.property(fc.nat(30), fc.nat(30), fc.nat(30), (gains, losses, rest) => {
      fc.pre(gains + losses + rest > 0);
      const { value, interval } = netRateOf(gains, losses, gains + losses + rest);
      const order = [-1 - 1e-9, interval.low, value, interval.high, 1 + 1e-9];
      expect(order).toEqual(order.toSorted((a, b) => a - b));
      expect(interval.high).toBeGreaterThan(interval.low);
    }),
    { seed: 1 },
  );
});

test('a mean has Student’s interval, and one reply or none has no interval', () => {
  expect(meanOf([10, 12, 14, 16]).interval.high).toBeCloseTo(13 + 3.1824 * Math.sqrt(20 / 3 / 4));
  expect([meanOf([5]), meanOf([])]).toEqual([{ value: 5, interval: null, count: 1 }, null]);
});

test('the intervals of a net rate and of a ratio cover the truth about 95 times in 100', () => {
  const random = createRandom(1);
  const covers = ({ interval }, truth) => Number(interval.low <= truth && truth <= interval.high);
  let [nets, ratios] = [0, 0];
  for (let trial = 0; trial < 1000; trial++) {
    const draws = Array.from({ length: 100 }, () => random.float());
    const count = (test) => draws.filter(test).length;
    nets += covers(
      netRateOf(
        count((x) => x < 0.1),
        count((x) => x > 0.97),
        100,
      ),
      0.07,
    );
    const drafts = draws.map(() => 1 + 4 * random.float());
    ratios += covers(ratioOf(drafts.map((ms, at) => [draws[at] < 0.3 ? 2 * ms : 0, ms])), 0.6);
  }
  for (const covered of [nets, ratios]) expect(Math.abs(covered - 950)).toBeLessThan(25);
});
