import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BUDGET_KINDS, FEEDBACKS, SIGNALS } from '../../reflection/settings.ts';
import { expandArms } from './arms.ts';
import { blankForm, formRepeating, gridOf, invalidListAdvice, parseList } from './form.ts';
import { madeUpRun } from './testing/made-up-run.ts';

test('the form that repeats an experiment gives the same arms', () => {
  const { experiment } = madeUpRun({ count: 1, credit: () => 1 });
  const grid = fc.record({
    rounds: fc.subarray([0, 1, 3, 8]),
    threshold: fc.shuffledSubarray([0, 2.5, 6]),
    budget: fc.shuffledSubarray([0.007, 0.3]),
    budgetOf: fc.shuffledSubarray([...BUDGET_KINDS]),
    signal: fc.shuffledSubarray([...SIGNALS]),
    samples: fc.shuffledSubarray([2, 4]),
    leastThinking: fc.subarray([0, 128]),
    mostThinking: fc.subarray([64, 512]).filter((most) => most.join() !== '64'),
    feedback: fc.shuffledSubarray([...FEEDBACKS]),
  });
  const strategies = fc.shuffledSubarray(['auto', 'critique', 'rounds', 'wait', 'tree']);
  const property = fc.property(strategies, grid, (ids, values) => {
    const arms = expandArms(ids, values);
    const form = formRepeating({ ...experiment, arms }, (model) => model);
    expect(expandArms(form.strategies, gridOf(form, true))).toEqual(arms);
  });
  fc.assert(property, { seed: 4 });
});

test('typed values are read however they are parted', () => {
  expect(parseList('threshold', ' 2, 4.5;6 0,')).toEqual([2, 4.5, 6, 0]);
  expect(parseList('budget', '10%, 0.7 %;0.25 150%')).toEqual([0.1, 0.007, 0.25, 1.5]);
});

test.each([
  ['threshold', ['2, x', '-1', 'Infinity', '2%']],
  ['budget', ['%', '-5%', '10%%', 'half']],
  ['samples', ['0', '2.5', '17']],
])('%s refuses %j', (name, texts) => {
  for (const text of texts) expect(parseList(name, text)).toBeNull();
});

test('a mistyped list stands in the way only of a strategy that uses it', () => {
  const form = blankForm([]);
  form.lists.mostThinking = 'lots';
  expect(invalidListAdvice(form)).toBeNull();
  expect(invalidListAdvice({ ...form, strategies: ['wait'] })).toMatch(/^Write the most thinking/);
});

test('SQL feedback is dropped when the questions are no longer SQL', () => {
  expect(gridOf({ ...blankForm([]), feedback: ['sql', 'judge'] }, false).feedback).toEqual([
    'judge',
  ]);
});
