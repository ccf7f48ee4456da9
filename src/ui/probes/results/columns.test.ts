import { describe, expect, test } from 'vitest';
import { entriesIn, filtersFor, groupsOf } from '../../../lab/probes/selection.ts';
import { METRIC_IDS, summariseProbe } from '../../../lab/probes/summary.ts';
import { scriptedProbe } from '../../../lab/probes/testing/scripted-probe.ts';
import { triggerLabels } from '../../../lab/probes/triggers.ts';
import { percent } from '../../../lab/runs/labels.ts';
import { findFilter } from '../../../lab/runs/selection.ts';
import { groupColumns, metricColumns, modelColumns, outcomeColumns } from './columns.ts';

function select(probe, results, selection) {
  const { keeps } = findFilter(filtersFor(probe, selection.trigger), selection.filter);
  return entriesIn(probe, results, selection).filter(keeps);
}

const runs = {
  situational: await scriptedProbe(),
  self: await scriptedProbe({ reflection: 'self' }),
};
const [first, second, third] = runs.situational.results;
first.wrong.continuations[1].overruled = true;
second.wrong.continuations[2].verdict = 'threw';
third.wrong.continuations = null;

describe.each(Object.entries(runs))('every number opens just its items: %s', (_, run) => {
  const { probe, results } = run;
  const summary = summariseProbe(probe, results);
  const opened = (selection) => {
    expect(filtersFor(probe, 0).map(({ id }) => id)).toContain(selection.filter);
    return select(probe, results, selection);
  };

  test('of a trigger', () => {
    for (const arm of summary.arms) {
      const trigger = probe.triggers.indexOf(arm.trigger);
      const count = (filter) => opened({ model: arm.modelIndex, trigger, filter }).length;
      for (const { figure, opens } of [...metricColumns(summary), ...outcomeColumns(summary)]) {
        const text = figure(arm);
        if (text === null) continue;
        if (opens === 'changed') expect(count(opens)).toBe(arm.gain.fixes + arm.gain.breaks);
        else if (!text.endsWith('%')) expect(text).toBe(String(count(opens)));
        else {
          const whole = count(opens === 'spoiled' ? 'clean' : 'counted');
          expect(text).toBe(percent(count(opens) / whole));
        }
      }
    }
  });

  test('of a model', () => {
    for (const [model, row] of summary.models.entries()) {
      for (const { figure, opens } of modelColumns(summary)) {
        const { length } = opened({ model, trigger: 0, filter: opens });
        expect(length).toBe(opens === 'surprise' ? row.surprise.n : Number(figure(row)));
      }
    }
  });
});

test('a breakdown opens the items with that mistake, under that trigger', () => {
  const { probe, results } = runs.situational;
  const arms = summariseProbe(probe, results).arms.filter(({ modelIndex }) => modelIndex === 1);
  const groups = groupsOf(probe.items);
  expect(new Set(groups.map(({ by }) => by))).toEqual(new Set(['byKind', 'byPlace']));
  for (const group of groups) {
    const count = (opens) => select(probe, results, { model: 1, group: group.id, ...opens }).length;
    for (const metric of METRIC_IDS) {
      const columns = groupColumns(arms, metric);
      const items = columns.pop();
      expect(items.figure(group)).toBe(String(count(items.opens)));
      for (const { figure, opens } of columns) {
        expect(figure(group)).toBe(percent(count(opens) / count(items.opens)));
      }
    }
  }
});

test('a column for Python or for labels appears only once it has something to count', () => {
  const headings = ({ probe, results }) =>
    outcomeColumns(summariseProbe(probe, results)).map(({ heading }) => heading);
  const added = headings(runs.situational).filter((each) => !headings(runs.self).includes(each));
  expect(added).toEqual(['Python threw', 'Labelled by you']);
});

test('long triggers that begin alike keep different headings', () => {
  const labels = triggerLabels(['a', 'b'].map((end) => 'Wait, '.repeat(300) + end));
  expect(new Set(labels).size).toBe(2);
  expect(labels[0].length).toBeLessThan(50);
});
