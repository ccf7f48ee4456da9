import fc from 'fast-check';
import { expect, it } from 'vitest';
import { range } from './decoder.ts';
import { PromptLookup } from './prompt-lookup.ts';

it('guesses what followed the longest earlier match, in the draft or the prompt', () => {
  expect(new PromptLookup([5, 1, 2, 6, 7, 8, 1, 2, 9, 5, 1, 2]).guess(7)).toEqual([6, 7, 8]);
  expect(new PromptLookup([9, 1, 2], [1, 2, 3, 4, 5]).guess(7)).toEqual([3, 4, 5]);
  expect(new PromptLookup([1, 2, 3, 2]).guess(7)).toEqual([]);
});

it('goes on with a pattern that repeats', () => {
  expect(new PromptLookup([1, 2, 1, 2]).guess(3)).toEqual([1, 2, 1]);
});

it('guesses further while guesses land, stops when they miss, and starts again', () => {
  const draft = range(0, 60);
  const lookup = new PromptLookup([0, 1], draft);
  draft.slice(2, 12).forEach((id) => lookup.accept(id));
  expect(lookup.guess(7)).toEqual(range(12, 7));
  for (const first of [15, 20, 25, 30, 35]) [100 + first, first, first + 1].forEach(accept);
  expect(lookup.guess(7)).toEqual([]);
  range(37, 3).forEach(accept);
  expect(lookup.guess(7)).toEqual([40, 41, 42]);

  function accept(id) {
    lookup.accept(id);
  }
});

it('guesses only known ids, and no more than it may', () => {
  const ids = fc.array(fc.nat(3), { maxLength: 30 });
  const holds = (prompt, heard, most) => {
    const lookup = new PromptLookup(prompt);
    heard.forEach((id) => lookup.accept(id));
    const guesses = lookup.guess(most);
    expect(guesses.length).toBeLessThanOrEqual(most);
    expect([...prompt, ...heard]).toEqual(expect.arrayContaining(guesses));
  };
  fc.assert(fc.property(ids, ids, fc.nat(9), holds), { seed: 1 });
});
