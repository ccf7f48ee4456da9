import { expect, test } from 'vitest';
import { everydayTask } from './everyday.ts';
import { everydayScorer } from './scorers/everyday.ts';

const isRight = async (reply, target, input = '') =>
  (await everydayScorer.score(reply, { id: '', input, target }, {})).correct;

test('every item accepts its own answer, and not a reply without one', async () => {
  const { items } = everydayTask.items({ level: null, seed: 3, count: 126 });
  for (const { input, target } of items) {
    expect(await isRight(`It is ${target}.`, target, input), input).toBe(true);
    expect(await isRight('I do not know.', target, input), input).toBe(false);
  }
});

test.each([
  ['You weigh 101.6 kg.', 'about 101.605', true],
  ['You weigh 101.145 kg.', 'about 101.605', false],
  ['So the letter appears only once.', '1', true],
  ['It is about 7.', 'about 6.66667', false],
  ['From Monday we count on. It is a Friday.', 'Monday', false],
  ['You gave 3, 1, 2. Sorted: 1, 2, 3.', '1, 2, 3', true],
  ['Sorted: 1, 3, 2.', '1, 2, 3', false],
])('"%s" against %s', async (reply, target, expected) => {
  expect(await isRight(reply, target)).toBe(expected);
});
