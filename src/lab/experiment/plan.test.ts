import { expect, it } from 'vitest';
import { plan, questionsOf, sevens } from './testing/scripted-run.ts';

it('crosses each strategy with the settings that it uses, after the plain draft', async () => {
  const grid = { rounds: [1, 3, 3], feedback: ['judge'] };
  const { arms } = await plan({ strategies: ['rounds', 'none', 'auto'], grid });
  expect(arms.map(({ id }) => id)).toEqual([
    'none',
    'rounds (1 round, judge feedback)',
    'rounds (3 rounds, judge feedback)',
    'auto (1 round)',
    'auto (3 rounds)',
  ]);
});

it('samples a file by the seed, and a larger limit keeps the smaller sample', async () => {
  const draw = async (limit, seed) => (await plan({ questions: sevens(50), limit, seed })).items;
  expect((await draw(20, 1)).slice(0, 5)).toEqual(await draw(5, 1));
  expect(await draw(5, 2)).not.toEqual(await draw(5, 1));
});

const item = { id: 'a', input: 'Q?', target: '7' };
const eight = [1, 2, 3, 4, 5, 6, 7, 8];

it.each([
  [{ models: [] }, 'No model is chosen'],
  [{ strategies: ['magic'] }, 'no strategy "magic"'],
  [{ strategies: ['auto'], grid: { rounds: eight, threshold: eight } }, 'has 65 arms'],
  [{ grid: { feedback: ['sql'] } }, 'needs SQL questions'],
  [{ questions: { task: 'arithmetic', level: 9 } }, 'no level 9'],
  [{ questions: questionsOf([]) }, 'no questions'],
  [{ questions: questionsOf([item, item]) }, 'same id'],
  [{ questions: questionsOf([{ ...item, target: 'blue' }]) }, 'cannot mark 1 of 1 items (item a:'],
])('refuses a plan that could not finish (%#)', async (request, message) => {
  await expect(plan(request)).rejects.toThrow(message);
});
