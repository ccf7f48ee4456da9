import { expect, it } from 'vitest';
import { loopDetector } from './loops.ts';

it('sees the third round of a phrase, even in a numbered list, and not the second', () => {
  const sentence = [1, 2, 3, 4, 5, 6, 7, 8];
  const ids = [101, 102, 103].flatMap((number) => [number, ...sentence]);
  expect(ids.findIndex(loopDetector())).toBe(ids.length - 1);
});
