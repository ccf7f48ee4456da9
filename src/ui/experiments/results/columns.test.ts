import fc from 'fast-check';
import { expect, test } from 'vitest';
import { attemptsOf } from '../../../lab/experiments/experiment.ts';
import {
  filtersFor,
  moveFilter,
  ordersFor,
  sortAttempts,
} from '../../../lab/experiments/selection.ts';
import { madeUpRun } from '../../../lab/experiments/testing/made-up-run.ts';
import { searchEntries } from '../../../lab/runs/selection.ts';
import { columnsOf } from './columns.ts';

const headings = ({ summary }) => columnsOf(summary).map(({ heading }) => heading);

function opened({ experiment, results, summary }, arm, { filter = 'all', order }, search = '') {
  const { keeps } = filtersFor(arm, summary.graded).find(({ id }) => id === filter);
  const attempts = sortAttempts(
    attemptsOf(experiment, results, arm),
    ordersFor(arm).find(({ id }) => id === order),
  );
  return searchEntries(attempts.filter(keeps), search, ({ outcome }) => outcome.answer);
}

test('every count in the table and the flows opens just that many items', () => {
  const path = fc.array(fc.constantFrom(0, 1), { minLength: 1, maxLength: 4 });
  const property = fc.property(fc.array(path, { minLength: 1, maxLength: 12 }), (paths) => {
    const run = madeUpRun({
      count: paths.length,
      credit: ({ item, arm }) => (arm === 0 ? paths[item][0] : paths[item]),
      outcome: ({ item }) => ({ cutOff: item % 2 === 0, fault: item % 3 ? null : 'Too long.' }),
    });
    const arm = run.summary.arms[1];
    const column = (name) => columnsOf(run.summary).find(({ heading }) => heading === name);
    for (const { figure, opens } of ['Items', 'Fixes', 'Breaks', 'Cut off', 'Too long'].map(
      column,
    )) {
      expect(opened(run, arm, opens)).toHaveLength(Number(figure(arm)));
    }
    expect(opened(run, arm, column('Accuracy').opens).length / arm.n).toBeCloseTo(arm.accuracy);
    for (const [index, flow] of arm.flows.entries()) {
      for (const [move, count] of Object.entries(flow)) {
        expect(opened(run, arm, { filter: moveFilter(index + 1, move) })).toHaveLength(count);
      }
    }
  });
  fc.assert(property, { seed: 4, numRuns: 25 });
});

test('a graded task shows its further measure, which opens the best items first', () => {
  const run = madeUpRun({
    count: 3,
    scorer: 'translation',
    credit: () => 0.5,
    outcome: ({ item }) => ({
      score: { value: 0.5, correct: null, extracted: '', metrics: { METEOR: item / 4 } },
    }),
  });
  expect(headings(run).join(' ')).toBe('Score METEOR Gain p Reflected Cost Time Cached Items');
  const [arm] = run.summary.arms;
  const { figure, opens } = columnsOf(run.summary)[1];
  expect(figure(arm)).toBe('25.0%');
  expect(opened(run, arm, opens).map(({ item }) => item.id)).toEqual(['q2', 'q1', 'q0']);
  expect(opened(run, arm, opens, ' WHAT IS 1 ').map(({ item }) => item.id)).toEqual(['q1']);
});

test('part credit has a column only where some was given', () => {
  expect(headings(madeUpRun({ count: 2, credit: () => 1 }))).not.toContain('Part credit');
  const score = { value: 0.5, correct: false, extracted: '' };
  const partly = madeUpRun({ count: 2, credit: () => 0, outcome: () => ({ score }) });
  expect(headings(partly)).toContain('Part credit');
});
