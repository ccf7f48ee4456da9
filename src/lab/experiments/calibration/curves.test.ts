import fc from 'fast-check';
import { sum } from 'simple-statistics';
import { expect, test } from 'vitest';
import { auroc } from '../../statistics.ts';
import { reliabilityOf } from './reliability.ts';
import { aurocGain, estimateAuroc, rocCurve } from './roc.ts';

const draft = fc.record({ score: fc.integer({ min: 1, max: 12 }), wrong: fc.boolean() });
const mixed = fc
  .array(draft, { minLength: 2, maxLength: 90, size: 'max' })
  .filter((drafts) => new Set(drafts.map(({ wrong }) => wrong)).size === 2);
const areaOf = (drafts) => auroc(drafts.map(({ score, wrong }) => ({ score, positive: wrong })));
const always = (check, numRuns = 50) => fc.assert(fc.property(mixed, check), { seed: 1, numRuns });

test('the ROC curve runs from corner to corner, and the area under it is the AUROC', () => {
  always((drafts) => {
    const curve = rocCurve(drafts);
    expect(curve[0]).toMatchObject({ caught: 0, falseAlarms: 0 });
    expect(curve.at(-1)).toEqual({ threshold: 0, caught: 1, falseAlarms: 1 });
    const strips = curve
      .slice(1)
      .map((to, at) => (to.falseAlarms - curve[at].falseAlarms) * (to.caught + curve[at].caught));
    expect(sum(strips) / 2).toBeCloseTo(areaOf(drafts), 9);
  });
});

test('a gain is the difference of two AUROCs, ties included', () => {
  always((drafts) => {
    const other = drafts.map((draft, at) => ({ ...draft, score: 1 + (at % 5) }));
    expect(aurocGain(drafts, other, 1).value).toBeCloseTo(areaOf(drafts) - areaOf(other), 9);
  }, 15);
});

test("the interval is near DeLong's, and wider where drafts repeat within a pattern", () => {
  // Scores spread evenly over two ranges that overlap by half: the AUROC is 7/8, and each class's
  // placements have a variance of 5/192, so DeLong's 95% interval is 0.045 either way.
  const drafts = Array.from({ length: 200 }, (_, at) => ({
    score: 1 + (at % 100) + (at < 100 ? 50 : 0),
    wrong: at < 100,
  }));
  const { value, interval } = estimateAuroc(drafts, 1);
  expect(value).toBe(0.875);
  expect((interval.high - interval.low) / 2).toBeCloseTo(0.045, 2);
  const patterned = drafts.map((draft, at) => ({ ...draft, pattern: `p${Math.floor(at / 10)}` }));
  expect(estimateAuroc(patterned, 1).interval.low).toBeLessThan(0.78);
});

test('two wrong drafts at the top prove little, and none prove nothing', () => {
  const drafts = Array.from({ length: 100 }, (_, at) => ({ score: 1 + at, wrong: at >= 98 }));
  expect(estimateAuroc(drafts, 1).interval.low).toBeLessThan(0.5);
  expect(estimateAuroc(drafts.slice(0, 98), 1)).toBeNull();
});

test('reliability has the known figures of a small case', () => {
  // One bit is even odds, and two bits are three in four.
  const drafts = Array.from({ length: 40 }, (_, at) => ({
    score: at < 20 ? 2 : 1,
    wrong: at < 25,
  }));
  expect(reliabilityOf(drafts)).toMatchObject({
    bins: [
      { count: 20, predicted: 0.5, observed: 0.25 },
      { count: 20, predicted: 0.75, observed: 1 },
    ],
    ece: 0.25,
    brier: (0.25 + 0.0625) / 2,
  });
});

test('bins hold each draft once, and do not depend on the order of equal scores', () => {
  always((drafts) => {
    const { bins } = reliabilityOf(drafts);
    expect(sum(bins.map(({ count }) => count))).toBe(drafts.length);
    expect(reliabilityOf(drafts.toReversed()).bins).toEqual(bins);
  });
});
