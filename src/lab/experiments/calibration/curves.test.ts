import fc from 'fast-check';
import { sum } from 'simple-statistics';
import { expect, test, vi } from 'vitest';
import { decideGate } from '../../../reflection/gate/gate.ts';
import { extractFeatures } from '../../../reflection/gate/score.ts';
import { auroc } from '../../statistics.ts';
import { summarise } from '../summary.ts';
import { draftsOf } from './calibrate.ts';
import { aurocGain, estimateAuroc, reliabilityOf, replay, rocCurve } from './curves.ts';
import { doubtfulRun } from './testing/made-up-drafts.ts';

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

const { experiment, results, finished } = doubtfulRun(8);
const { arms } = experiment;
const [CRITIQUE, AUTO] = [1, 2];
const scored = (scores) => results.map((result, at) => ({ result, score: scores[at] }));

test('each point is what the real gate would give, and the last is the arm itself', () => {
  const gated = fc.record({ score: fc.nat(4), faulty: fc.boolean() });
  const { cost, fixes, comparison } = summarise(experiment, results).arms[CRITIQUE];
  const check = (gates) => {
    const drafts = results.map((result, at) => ({ result, kind: 'working', ...gates[at] }));
    const { points, random } = replay(drafts, arms, CRITIQUE);
    for (const point of points) {
      const fired = drafts.filter((draft) => decideGate(draft, point.threshold, null).fired);
      const fixed = fired.filter(({ result }) => ['q1', 'q5'].includes(result.itemId)).length;
      const activation = fired.length / 8;
      expect(point).toMatchObject({ activation, cost: 1 + 2 * activation, gain: fixed / 8 });
    }
    expect(random[1]).toMatchObject({ cost, fixes, breaks: 0, gain: comparison.difference });
  };
  fc.assert(fc.property(fc.array(gated, { minLength: 8, maxLength: 8 }), check), { seed: 1 });
});

test('a gated arm is replayed only down to the first draft that it left alone', () => {
  const drafts = scored([1, 9, 8, 1, 1, 7, 1, 1]);
  expect(replay(drafts, arms, AUTO)).toMatchObject({
    points: [
      { threshold: 9, fixes: 0 },
      { threshold: 8, fixes: 1 },
    ],
    random: null,
  });
  const always = arms.with(AUTO, { ...arms[AUTO], settings: { threshold: 0 } });
  expect(replay(drafts, always, AUTO).points.at(-1)).toMatchObject({ activation: 1, fixes: 2 });
});

test('a strategy that writes its own draft is charged for the plain one too', () => {
  const own = arms.with(CRITIQUE, { id: 'tags', strategy: 'tags', settings: {} });
  expect(replay(scored(Array(8).fill(1)), own, CRITIQUE).points.at(-1).cost).toBe(4);
});

test("a draft is read from its trace only where today's features are not stored", async () => {
  const today = extractFeatures([], 'Who?');
  const stored = [
    { ...results[0], reading: today, faulty: true },
    { ...results[1], reading: { kind: 'fact', features: { bias: 1, retired: 2 } } },
    results[2],
    { ...results[3], arms: [{ ...results[3].arms[0], fault: 'Too long.' }] },
  ];
  const traceOf = ({ itemId }) => finished.find(({ result }) => result.itemId === itemId).traces[0];
  const plainTrace = vi.fn(async (result) => traceOf(result));
  const read = (at) =>
    extractFeatures(traceOf(results[at]).stages[0].tokens, experiment.items[at].input);
  expect(await draftsOf({ experiment, results: stored }, 0, plainTrace)).toMatchObject([
    { reading: today, faulty: true, wrong: false },
    { reading: read(1), faulty: false, wrong: true },
    { reading: read(2), wrong: false },
  ]);
  expect(plainTrace).toHaveBeenCalledTimes(2);
});
