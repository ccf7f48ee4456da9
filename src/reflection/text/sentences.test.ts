import fc from 'fast-check';
import { expect, it } from 'vitest';
import { sentencesIn, splitSentences } from './sentences.ts';

const splitsAtBars = (marked: string, options = {}) =>
  expect(splitSentences(marked.replaceAll('|', ''), options)).toEqual(
    marked.split('|').map((sentence) => sentence.trim()),
  );

it.each([
  'Dr. Lee paid 3.50 at 9 a.m. today.| Was it fair?| Yes!',
  'She said "Go."| He went.',
  'John F. Kennedy met J. R. Smith.| They talked.',
  '1. Boil water.\n|**2.** Add tea\n\n|- Wait, e.g. for 5.| Drink.',
  'the sun rose.| we left',
  '今天下雨。|我们走吧！',
])('splits %j in both modes', (marked) => {
  splitsAtBars(marked);
  splitsAtBars(marked, { cautious: true });
});

it.each(['Limes have vitamin C.| Eat one.', 'It is in Fig.| 3.', 'He left.| then she did.'])(
  'splits %j only when it is not cautious',
  (marked) => {
    splitsAtBars(marked);
    splitsAtBars(marked.replace('|', ''), { cautious: true });
  },
);

it('takes a number in the middle of a line for the end of a sentence', () => {
  splitsAtBars('12.| That is all.', { midLine: true });
});

it('gives offsets in order, and loses no letter or digit', () => {
  const pieces = fc.array(fc.constantFrom('.', ' ', '\n', 'Dr', 'A', 'so', '1', '!', '"', '。'));
  const letters = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '');
  const property = fc.property(pieces, fc.boolean(), (some, cautious) => {
    const text = some.join('');
    const found = sentencesIn(text, { cautious });
    for (const one of found) expect(text.slice(one.start, one.end)).toBe(one.text);
    expect(letters(found.map((one) => one.text).join(''))).toBe(letters(text));
  });
  fc.assert(property, { seed: 1 });
});
