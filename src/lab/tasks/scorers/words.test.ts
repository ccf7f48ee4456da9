import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { marking } from '../../testing/marking.ts';
import { aliasesScorer, mixedScorer } from './mixed.ts';
import { exactScorer } from './exact.ts';
import { labelScorer } from './label.ts';
import { translationScorer } from './translation.ts';
import { joined, wordsOf } from './words.ts';

const FRAGMENTS = [
  'The answer is ',
  '(A)',
  'not ',
  ' or ',
  'yes',
  '\n',
  '"',
  ': ',
  '\\boxed{',
  '}',
  '4th of May',
  'German',
  'é',
];
const texts = fc.string({
  unit: fc.oneof(fc.constantFrom(...FRAGMENTS), fc.string({ unit: 'binary', maxLength: 2 })),
});

describe('wordsOf', () => {
  it('numbers clauses and sentences, but not at the point of a decimal or in initials', () => {
    const words = wordsOf('The U.K. paid 1,200.50, twice. Zoë didn’t');
    expect(joined(words)).toBe('the uk paid 1200.5 twice zoe didnt');
    expect(words.map(({ clause }) => clause)).toEqual([0, 0, 0, 0, 1, 2, 2]);
    expect(words.map(({ sentence }) => sentence)).toEqual([0, 0, 0, 0, 0, 1, 1]);
  });
});

describe.each([aliasesScorer, mixedScorer, exactScorer, labelScorer, translationScorer])(
  '$id',
  (scorer) => {
    it('gives a score from 0 to 1 whatever the reply and the item', async () => {
      const property = fc.asyncProperty(
        texts,
        texts,
        texts,
        texts,
        async (reply, input, target, other) => {
          const item = { input, target, choices: [target, other], language: other };
          const { value } = await marking(scorer).score(reply, item);
          expect(value >= 0 && value <= 1).toBe(true);
        },
      );
      await fc.assert(property, { seed: 1, numRuns: 300 });
    });
  },
);
