import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { countOf, type Unit } from './count.ts';
import { faultIn, type Rule } from './rule.ts';

describe('countOf', () => {
  it.each<[Unit, string, number]>([
    ['words', "It's a well-known fact—truly.", 5],
    ['words', '1. Boil water\n2. Add tea\n- Wait', 5],
    ['sentences', 'Dr. Lee paid 3.50 at 9 a.m. today. Was it fair? Yes!', 3],
    ['sentences', 'the sun rose. we left. nobody spoke', 3],
    ['sentences', 'She said "Go." He went.', 2],
    ['sentences', 'John F. Kennedy met J. R. Smith. They talked.', 2],
    ['sentences', 'Limes have vitamin C. So do I. Eat one.', 3],
    ['sentences', '1. Boil water.\n2. Add tea.', 2],
    ['lines', 'one\r\n\r\ntwo\n---\nthree\n', 3],
    ['paragraphs', 'one\ntwo\r\n \r\nthree\n\n\n\nfour', 3],
    ['bullets', 'Tips:\n- one\n  * two\n• three\n**bold**\n-5 degrees\n* * *', 3],
    ['numbered', '1. one\n2) two\n**3.** three\n4.5 litres\n- five', 3],
  ])('counts the %s of %j as %i', (unit, text, count) => {
    expect(countOf(unit, text)).toBe(count);
  });

  it('counts the words of joined lines as the sum of their own', () => {
    const adds = (a: string, b: string) =>
      countOf('words', `${a}\n${b}`) === countOf('words', a) + countOf('words', b);
    fc.assert(fc.property(fc.string(), fc.string(), adds), { seed: 1 });
  });
});

const CASES: [Rule, kept: string, broken: string, fault: string][] = [
  [
    { kind: 'count', of: 'words', most: 2 },
    'Hi there',
    'Hi there you',
    '3 words, but must have at most 2',
  ],
  [
    { kind: 'count', of: 'words', least: 2, most: 9 },
    'Hi there',
    'Hi',
    '1 word, but must have at least 2',
  ],
  [{ kind: 'count', of: 'bullets', least: 1, most: 1 }, '- a', '- a\n- b', 'exactly 1'],
  [{ kind: 'include', phrase: 'cat' }, "The **Cat**'s bowl", 'A category', 'must use "cat"'],
  [{ kind: 'include', phrase: 'C++' }, 'I like C++.', 'I like C.', 'must use "C++"'],
  [{ kind: 'include', phrase: '**' }, '**Hi**', 'Hi', 'must use "**"'],
  [{ kind: 'include', phrase: 'go', times: 2 }, 'Go go', 'Go, good', '"go" 1 time,'],
  [
    { kind: 'exclude', phrase: 'ice cream' },
    'Nice cream',
    'Ice\ncream',
    'must not use "ice cream"',
  ],
  [
    { kind: 'start', phrase: 'In short' },
    '"In short, no."',
    'In shorts we ran',
    'starts with "In shorts we ran"',
  ],
  [
    { kind: 'end', phrase: 'the end' },
    'It is **the end**.\n',
    'The end is near',
    'ends with "The end is near"',
  ],
  [{ kind: 'end', phrase: '?' }, 'Shall we?', 'Shall we? Yes.', 'must end with "?"'],
  [{ kind: 'end', phrase: '"' }, '"Hi"', '"Hi" there', 'must end with'],
  [{ kind: 'case', letters: 'lower' }, 'école 42', 'une École', 'has "École"'],
  [{ kind: 'case', letters: 'upper' }, 'GO 4 IT!', '42', 'has no letters'],
  [{ kind: 'without', marks: 'commas' }, 'Red and blue', 'Red, blue, green', 'has 2 commas'],
  [{ kind: 'without', marks: 'digits' }, 'Seven', 'Route 7', 'has 1 digit'],
  [{ kind: 'json' }, '[1]', '12', 'a single value'],
  [{ kind: 'json' }, '```json\n{}\n```', 'Here: {}', 'starts with other text'],
  [{ kind: 'json' }, ' {"a": 1}\n', '{"a": 1} Done.', 'not valid JSON'],
  [{ kind: 'json', keys: ['length'] }, '{"length": 0}', '[]', 'is an array'],
  [
    { kind: 'json', keys: ['a', 'toString'] },
    '{"a": 1, "toString": null}',
    '{"a": 1}',
    'lacks the key "toString"',
  ],
];

describe('faultIn', () => {
  it.each(CASES)('verifies %j', (rule, kept, broken, fault) => {
    expect(faultIn(kept, rule)).toBeNull();
    expect(faultIn(broken, rule)).toContain(fault);
    expect(faultIn(' \n', rule)).toBe('The reply is empty.');
  });

  it('finds that a text starts with, ends with and includes itself', () => {
    const phrases = fc.string({ unit: 'grapheme' }).map((text) => text.trim());
    const kinds = fc.constantFrom('start' as const, 'end' as const, 'include' as const);
    fc.assert(
      fc.property(phrases.filter(Boolean), kinds, (phrase, kind) => {
        expect(faultIn(phrase, { kind, phrase })).toBeNull();
      }),
      { seed: 1 },
    );
  });
});
