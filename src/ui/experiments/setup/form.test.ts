import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expandArms } from '../../../lab/experiment/arms.ts';
import { madeUpRun } from '../../../lab/experiment/testing/made-up-run.ts';
import { FEEDBACKS } from '../../../reflection/settings.ts';
import { blankForm, formRepeating, gridOf, parseThresholds } from './form.ts';

test('the form that repeats an experiment gives the same arms', () => {
  const { experiment } = madeUpRun({ count: 1, credit: () => 1 });
  const grid = fc.record({
    rounds: fc.subarray([0, 1, 3, 8]),
    threshold: fc.shuffledSubarray([0, 2.5, 6]),
    feedback: fc.shuffledSubarray([...FEEDBACKS]),
  });
  const strategies = fc.shuffledSubarray(['auto', 'critique', 'rounds']);
  const property = fc.property(strategies, grid, (ids, values) => {
    const arms = expandArms(ids, values);
    const form = formRepeating({ ...experiment, arms }, (model) => model);
    expect(expandArms(form.strategies, gridOf(form, true))).toEqual(arms);
  });
  fc.assert(property, { seed: 4 });
});

test('thresholds are numbers from 0 up, however they are parted', () => {
  expect(parseThresholds(' 2, 4.5;6 0,')).toEqual([2, 4.5, 6, 0]);
  expect(['2, x', '-1', 'Infinity'].map(parseThresholds)).toEqual([null, null, null]);
});

test('SQL feedback is dropped when the questions are no longer SQL', () => {
  expect(gridOf({ ...blankForm([]), feedback: ['sql', 'judge'] }, false).feedback).toEqual([
    'judge',
  ]);
});
