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

const idsOf = async (strategies, grid) =>
  (await plan({ strategies, grid })).arms.slice(1).map(({ id }) => id);

it('makes an arm of each budget and of each fixed threshold, and never crosses the two', async () => {
  expect(await idsOf(['auto'], { threshold: [2] })).toEqual(['auto (above 2 bits)']);
  expect(await idsOf(['auto'], { budget: [0.5], budgetOf: ['time'] })).toEqual([
    'auto (50% more time)',
  ]);
  expect(await idsOf(['auto'], { budget: [0.07, 0.3], threshold: [1] })).toEqual([
    'auto (7% of replies)',
    'auto (30% of replies)',
    'auto (above 1 bit)',
  ]);
  expect(await idsOf(['auto'], { signal: ['doubt', 'random'] })).toEqual([
    'auto (doubt gate)',
    'auto (random gate)',
  ]);
});

it('drops the mixes that must think more than they may', async () => {
  expect(await idsOf(['wait'], { leastThinking: [0, 300], mostThinking: [64, 300] })).toEqual([
    'wait (thinks at least 0, thinks at most 64)',
    'wait (thinks at least 0, thinks at most 300)',
    'wait (thinks at least 300, thinks at most 300)',
  ]);
});

const item = { id: 'a', input: 'Q?', target: '7' };
const eight = [1, 2, 3, 4, 5, 6, 7, 8];

it.each([
  [{ models: [] }, 'No model is chosen'],
  [{ strategies: ['magic'] }, 'no strategy "magic"'],
  [{ strategies: ['auto'], grid: { rounds: eight, threshold: eight } }, 'has 65 arms'],
  [{ strategies: ['wait'], grid: { mostThinking: [8] } }, 'least thinking is above the most'],
  [{ strategies: ['auto'], grid: { budget: [30] } }, 'cannot be above 100%'],
  [{ grid: { feedback: ['sql'] } }, 'needs SQL questions'],
  [{ questions: { task: 'arithmetic', level: 9 } }, 'no level 9'],
  [{ questions: questionsOf([]) }, 'no questions'],
  [{ questions: questionsOf([item, item]) }, 'same id'],
  [{ questions: questionsOf([{ ...item, target: 'blue' }]) }, 'cannot mark 1 of 1 items (item a:'],
])('refuses a plan that could not finish (%#)', async (request, message) => {
  await expect(plan(request)).rejects.toThrow(message);
});
