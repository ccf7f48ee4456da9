import { expect, it } from 'vitest';
import { openingOf, rolesOf } from './roles.ts';

it.each([
  ['Tom| has| 1|7| +| 2| =| 19|.', 'Tom buys', '17+2=19'],
  ['It| was| written| by| Geor|ge| Eliot|.', 'Who wrote it?', 'GeorgeEliot'],
  ['The| capital| of| France| is| Paris', 'capital of France?', 'Paris'],
  ['Mary| Shelley| did|.| She| was| young', '', 'MaryShelley'],
  ['Oslo|.', '', 'Oslo'],
  ['1|.| Mix| well|-|known| oats|\n|2|.| Bake', '', ''],
  ['Hello|!| How| can| I| help|?', 'Hi', ''],
])('finds the tokens that carry the answer in %j', (text, question, carrying) => {
  const tokens = text.split('|').map((piece) => ({ text: piece }));
  const roles = rolesOf(tokens, question);
  const found = tokens.filter((_, index) => roles[index] !== 'wording');
  expect(found.map((token) => token.text.trim()).join('')).toBe(carrying);
});

// The empty token at the end of each is the end of the turn.
it.each([
  ['It| is| Oslo|.|', 'It| is| Oslo|.|'],
  ['It| is| Oslo|.| It| lies| north|.|', 'It| is| Oslo|.'],
  ['Sure|!| It| is| Oslo|.|', 'Sure|!| It| is| Oslo|.|'],
  ['1|.| Apple|\n|2|.| Pear|', '1|.| Apple|\n|2|.| Pear|'],
])('finds the opening of %j', (text, opening) => {
  const tokens = text.split('|').map((piece) => ({ text: piece }));
  const found = openingOf(tokens, '').map((token) => token.text);
  expect(found.join('|')).toBe(opening);
});
