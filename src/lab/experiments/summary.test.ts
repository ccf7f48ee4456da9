import { describe, expect, it } from 'vitest';
import { createRandom } from '../../engine/random.ts';
import { expandArms } from './arms.ts';
import { bestUnderBudget, paretoFrontier, summarise } from './summary.ts';
import { choice, madeUpGrid, madeUpRun } from './testing/made-up-run.ts';

describe('summarise', () => {
  it('counts fixes, breaks, cost and the moves of each round', () => {
    const paths = [[1], [1, 0, 1], [0, 1], [0, 0, 1], [1, 1, 0]];
    const credit = ({ item, arm }) => (arm ? paths[item] : paths[item][0]);
    const { arms, gate } = madeUpRun({ count: 5, credit }).summary;
    expect(arms[0]).toMatchObject({ accuracy: 0.6, fixes: 0, breaks: 0, cost: 1, activation: 0 });
    expect(arms[1]).toMatchObject({
      accuracy: 0.8,
      fixes: 2,
      breaks: 1,
      cost: 2,
      cacheSaved: 1 / 3,
    });
    expect(arms[1].flows).toEqual([
      { stayedRight: 2, fixed: 1, broken: 1, stayedWrong: 1 },
      { stayedRight: 2, fixed: 2, broken: 1, stayedWrong: 0 },
    ]);
    expect(gate.auroc).toBe(4 / 6);
  });

  it('has no fixes, breaks or AUROC on a graded task', () => {
    const credit = ({ arm }) => (arm ? 0.5 : 0.25);
    const { arms, gate } = madeUpRun({ count: 4, scorer: 'translation', credit }).summary;
    expect(arms[1]).toMatchObject({ accuracy: 0.5, fixes: null, breaks: null, flows: [] });
    expect(gate.auroc).toBeNull();
  });

  it('does not depend on the order in which items finished', () => {
    const { experiment, results, summary } = madeUpGrid();
    expect(summarise(experiment, createRandom(1).shuffled(results))).toEqual(summary);
  });

  it('compares a model that is half done on the items that both have finished', () => {
    const models = [choice('a/one'), choice('a/two')];
    const credit = ({ item, model }) => Number(model === 1 || item >= 10);
    const run = madeUpRun({ count: 40, models, arms: expandArms([]), credit });
    const { sentence } = summarise(run.experiment, run.results.slice(0, 50)).verdict;
    expect(sentence).toMatch(/^two: none beat one: none by 100\.0 points on 10 items/);
  });
});

describe('the frontier', () => {
  const arm = (label, accuracy, compute, latencyMs) => ({ label, accuracy, compute, latencyMs });
  const arms = [
    arm('draft', 0.4, 10, 100),
    arm('dear', 0.6, 50, 200),
    arm('slow', 0.6, 30, 900),
    arm('worse', 0.3, 20, 150),
  ];

  it('keeps the arms that nothing matches for less', () => {
    const labels = (expense) => paretoFrontier(arms, expense).map(({ label }) => label);
    expect(labels('compute')).toEqual(['draft', 'slow']);
    expect(labels('latencyMs')).toEqual(['draft', 'dear']);
  });

  it.each([
    [{}, 'slow'],
    [{ cost: 3 }, 'slow'],
    [{ cost: 2.9 }, 'draft'],
    [{ latencyMs: 200 }, 'dear'],
    [{ latencyMs: 99 }, undefined],
  ])('picks the best under %j', (budget, label) => {
    expect(bestUnderBudget(arms, budget)?.label).toBe(label);
  });
});
