import { expect, it } from 'vitest';
import { loopDetector } from './loops.ts';

it('sees the third round of a phrase, even in a numbered list, and not the second', () => {
  const sentence = [1, 2, 3, 4, 5, 6, 7, 8];
  const ids = [101, 102, 103].flatMap((number) => [number, ...sentence]);
  expect(ids.findIndex(loopDetector())).toBe(ids.length - 1);
});

const run = (from, length) => Array.from({ length }, (_, at) => from + at);
const rounds = (count, round) => run(0, count).flatMap(round);

it.each([
  ['a formula restated 40 times', rounds(40, (at) => [...run(0, 30), ...run(100 * (at + 1), 20)])],
  ['a long program written three times', rounds(3, () => run(0, 400))],
  ['a rule of 100 dashes', rounds(100, () => [7])],
])('takes %s for no sustained loop', (_, ids) => {
  expect(ids.some(loopDetector())).toBe(true);
  expect(ids.some(loopDetector('sustained'))).toBe(false);
});

it.each([
  ['one token', () => [7], 210],
  ['a paragraph', () => run(0, 100), 510],
  ['a paragraph in which a number changes', (at) => [1000 + at, ...run(0, 60)], 420],
])('ends a sustained loop of %s', (_, round, within) => {
  expect(rounds(500, round).slice(0, within).some(loopDetector('sustained'))).toBe(true);
});
