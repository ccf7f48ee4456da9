import fc from 'fast-check';
import { expect, it } from 'vitest';
import { followEdit, mistakeAt } from './setup.ts';

/** `before` has its mark in square brackets, and `after` its caret as a bar. */
function follow(before, after) {
  const mark = { start: before.indexOf('['), end: before.indexOf(']') - 1 };
  const text = after.replace('|', '');
  const { start, end } = followEdit(mark, before.replace(/[[\]]/g, ''), text, after.indexOf('|'));
  return `${text.slice(0, start)}[${text.slice(start, end)}]${text.slice(end)}`;
}

it.each([
  ['typing before it', 'a = [8].', 'So |a = 8.', 'So a = [8].'],
  ['typing after it', 'a = [8].', 'a = 8 eggs|.', 'a = [8] eggs.'],
  ['a digit at its end', 'a = [1].', 'a = 11|.', 'a = [11].'],
  ['a digit at its start', 'a = [1].', 'a = 2|1.', 'a = [21].'],
  ['a word at its start', 'a = [1].', 'a = just |1.', 'a = just [1].'],
  ['typing over it', 'a = [18].', 'a = 7|.', 'a = [7].'],
  ['typing over it, with the same start', 'a = [18].', 'a = 1|.', 'a = [1].'],
  ['deleting it', 'a = [8].', 'a = |.', 'a = [].'],
  ['typing where it was', 'a = [].', 'a = 7|.', 'a = [7].'],
  ['deleting across its start', 'a = [18].', 'a|8.', 'a[8].'],
  ['deleting across its end', 'a = [18] eggs.', 'a = 1|.', 'a = [1].'],
  ['deleting a copy before it', '8 [8] 8', '|8 8', '[8] 8'],
  ['pasting over everything', 'a = [8].', 'Another chain|', 'Another chain[]'],
])('the mark follows %s', (_edit, before, after, expected) => {
  expect(follow(before, after)).toBe(expected);
});

it('keeps the mark inside the text, and on its own words when an edit is elsewhere', () => {
  const words = fc.string({ unit: fc.constantFrom('a', '1', ' '), maxLength: 12 });
  const span = fc.tuple(fc.nat(12), fc.nat(12)).map((ends) => ends.sort((a, b) => a - b));
  const property = fc.property(words, words, span, span, (before, typed, marked, replaced) => {
    const [start, end, from, to] = [...marked, ...replaced].map((at) =>
      Math.min(at, before.length),
    );
    const after = before.slice(0, from) + typed + before.slice(to);
    const mark = followEdit({ start, end }, before, after, from + typed.length);
    expect(0 <= mark.start && mark.start <= mark.end && mark.end <= after.length).toBe(true);
    if (to < start || from > end) {
      expect(after.slice(mark.start, mark.end)).toBe(before.slice(start, end));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

it('marks a selection without the space around it, and counts lines as steps', () => {
  const text = 'One.\nTwo is 3 here.\nEnd.';
  expect(mistakeAt(text, { start: 11, end: 14 })).toEqual({
    kind: null,
    step: 1,
    steps: 3,
    start: 12,
    end: 13,
  });
  expect(mistakeAt(text, { start: 4, end: 5 })).toBeNull();
});
