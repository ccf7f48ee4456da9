import { expect, test } from 'vitest';
import { formatChance, markTokens, optionsOf } from './doubt.ts';
import { tokensOf } from '../../../reflection/testing/made-up.ts';

test('the tint follows entropy, and doubt about the answer outweighs doubt about wording', () => {
  const marks = markTokens(
    tokensOf([
      ['It', 0.4],
      [' makes', 5],
      [' 42', 1],
    ]),
    '',
    [],
  );
  expect(marks.map((mark) => mark.class)).toEqual(['', 'tint tint-4', 'tint tint-2 carries']);
  expect(marks[2].weight).toBeGreaterThan(marks[1].weight);
});

test('a character split over tokens is one mark, for its most doubtful part', () => {
  const tokens = tokensOf(['a', ['', 3], ['单', 0.1], 'b', ['', 2]]);
  expect(markTokens(tokens, '', [])).toMatchObject([
    { id: 0, start: 0, end: 1 },
    { id: 1, start: 1, end: 2, class: 'tint tint-3' },
    { id: 3, start: 2, end: 3, class: '' },
  ]);
});

test('a finding marks the tokens that it touches', () => {
  const marks = markTokens(tokensOf(['=', ' 5', '6', '.']), '', [{ start: 2, end: 4 }]);
  expect(marks.map(({ faulty }) => faulty)).toEqual([false, true, true, false]);
});

test('a token from outside the likeliest is still listed', () => {
  const [token] = tokensOf(['a']);
  expect(optionsOf(token)).toHaveLength(2);
  expect(optionsOf({ ...token, id: 9, text: 'rare' }).at(2)).toMatchObject({ text: 'rare' });
});

test('a chance is never rounded to certain or impossible', () => {
  const chances = [1, 0.9999, 0.256, 0.0001].map((chance) => formatChance(Math.log(chance)));
  expect(chances).toEqual(['100.0%', '>99.9%', '25.6%', '<0.1%']);
});
