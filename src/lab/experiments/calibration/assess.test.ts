import { mean } from 'simple-statistics';
import { expect, test } from 'vitest';
import { doubtOf } from '../../../reflection/gate/score.ts';
import { auroc } from '../../statistics.ts';
import { assess, kindSentences } from './assess.ts';
import { calibrate } from './calibrate.ts';
import { foldsOf } from './regression.ts';
import { madeUpDrafts, requestWith, TRUE_WEIGHTS } from './testing/made-up-drafts.ts';

const good = requestWith(TRUE_WEIGHTS);
const areaOf = (drafts, weights) =>
  auroc(
    drafts.map(({ reading, wrong }) => ({ score: doubtOf(reading, weights), positive: wrong })),
  );
const as = (kind, drafts) =>
  drafts.map((draft) => ({ ...draft, reading: { ...draft.reading, kind } }));

test('without labels the weights stay, and the quantiles give the rate', () => {
  const drafts = madeUpDrafts(400).map((draft, at) => ({ ...draft, faulty: at < 100 }));
  const { kinds } = calibrate([...drafts, ...as('open', drafts)], { ...good, labels: false });
  expect(kinds).toEqual({
    working: expect.objectContaining({ weights: TRUE_WEIGHTS, labelled: false, faulty: 0.25 }),
  });
  const { scores } = kinds.working;
  expect(scores).toHaveLength(41);
  const above = drafts.filter(({ reading }) => doubtOf(reading, TRUE_WEIGHTS) > scores[30]);
  expect(above).toHaveLength(100);
});

test('forty drafts do not wreck good weights, as they would with no prior', () => {
  const unseen = madeUpDrafts(1000, 99);
  const lossWith = (fresh) =>
    areaOf(unseen, TRUE_WEIGHTS) -
    mean(
      Array.from({ length: 10 }, (_, seed) => {
        const { kinds } = calibrate(madeUpDrafts(40, seed), { ...good, fresh });
        return areaOf(unseen, kinds.working.weights);
      }),
    );
  expect(lossWith(false)).toBeLessThan(0.025);
  expect(lossWith(true)).toBeGreaterThan(0.05);
});

test('enough drafts overcome poor weights, and the report says that fitting helped', () => {
  const { kinds, reliability } = assess(madeUpDrafts(400), requestWith({ c: 1 }));
  expect(kinds[0].current.value).toBeLessThan(0.6);
  expect(kinds[0].fitted.auroc.value).toBeGreaterThan(0.72);
  expect(reliability.ece).toBeLessThan(0.08);
  expect(kindSentences(kinds[0]).at(-1)).toMatch(/^Fitting helped/);
});

test('a fit to noise looks good on its own drafts, and is reported as chance', () => {
  const drafts = madeUpDrafts(60, 1, { ...TRUE_WEIGHTS, a: 0, b: 0 });
  const { calibration, roc } = assess(drafts, { ...good, fresh: true });
  expect(areaOf(drafts, calibration.kinds.working.weights)).toBeGreaterThan(0.7);
  expect(roc.auroc.interval.low).toBeLessThan(0.5);
});

test.each([
  ['few drafts', madeUpDrafts(39), /a probability takes 40 drafts/],
  ['all right', madeUpDrafts(50).map((d) => ({ ...d, wrong: false })), /50 right and 0 wrong/],
  ['a graded task', madeUpDrafts(50).map((d) => ({ ...d, wrong: null })), /graded task/],
])('%s: falls back to a rate, and says so', (_, drafts, reason) => {
  const { calibration, kinds, reliability } = assess([...drafts, ...as('fact', [drafts[0]])], good);
  expect(Object.keys(calibration.kinds)).toEqual(['working']);
  expect(calibration.kinds.working).toMatchObject({ weights: TRUE_WEIGHTS, labelled: false });
  expect(kinds).toMatchObject([
    { calibratedTo: 'rate', shortfall: expect.stringMatching(reason), fitted: null },
    { calibratedTo: null, shortfall: expect.stringMatching(/^Left as it was/) },
  ]);
  expect(reliability).toBeNull();
});

test('refuses too few drafts, and open prose', () => {
  expect(() => calibrate(madeUpDrafts(19), good)).toThrow(/takes 20 drafts.*has 19/);
  expect(() => calibrate(as('open', madeUpDrafts(50)), good)).toThrow(/all open prose/);
});

test.each([
  [1, 10],
  [3, 3],
  [25, 10],
])('folds hold each draft once, and keep %i patterns whole if they can', (patterns, count) => {
  const drafts = madeUpDrafts(100).map((draft, at) => ({ ...draft, pattern: `p${at % patterns}` }));
  const folds = foldsOf(drafts, 1);
  expect(folds).toHaveLength(count);
  expect(folds.flat().sort((a, b) => a - b)).toEqual([...drafts.keys()]);
  const shares = folds.flatMap((fold) => [...new Set(fold.map((at) => drafts[at].pattern))]);
  expect(shares).toHaveLength(patterns === 1 ? count : patterns);
});
