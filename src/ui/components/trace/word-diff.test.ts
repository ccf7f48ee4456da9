import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeEdits, diffWords } from './word-diff.ts';

test.each([
  ['6 × 9 = 56, so 56.', '6 × 9 = 54, so 54.', '“56” became “54”.'],
  ['It is 1,250.5 km', 'It is 1,250.7 km', '“1,250.5” became “1,250.7”.'],
  ['首都是上海', '首都是北京', '“上海” became “北京”.'],
  ['Yes.', 'Yes, it is so.', '3 words added.'],
  ['a  b\n', 'a\nb', 'No word changed.'],
  ['x is 5', 'x is -5', 'Only signs and punctuation changed.'],
])('from %j to %j: %s', (before, after, summary) => {
  expect(describeEdits(diffWords(before, after))).toBe(summary);
});

test('both texts can be read back from a diff', () => {
  const anyText = fc.string({ unit: fc.constantFrom('a', 'b', '1', '.', ' ', '\n', '😀', '单') });
  fc.assert(
    fc.property(anyText, anyText, (before, after) => {
      const edits = diffWords(before, after);
      const side = (name: 'added' | 'removed') =>
        edits.map((edit) => ('kept' in edit ? edit.kept : edit[name].join(''))).join('');
      expect(side('added')).toBe(after.trim());
      expect(side('removed').replace(/\s/g, '')).toBe(before.replace(/\s/g, ''));
    }),
    { seed: 3, numRuns: 500 },
  );
});

test('long texts with little in common are one replacement', () => {
  const edits = diffWords(`same ${'a '.repeat(5000)}`, `same ${'b '.repeat(5000)}`);
  expect(describeEdits(edits)).toBe('5,001 words added, 5,001 words removed.');
});
