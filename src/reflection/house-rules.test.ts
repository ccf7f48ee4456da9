import { expect, test } from 'vitest';
import { parseHouseForm, toHouseForm } from './house-rules.ts';

const typed = {
  glossary: [
    { term: ' sign in ', avoid: 'log in, login,' },
    { term: 'half a row', avoid: ' ' },
  ],
  forbidden: 'cheap\n\nfree gift，便宜, cheap',
  guideline: 'Be kind. ',
};
const rules = {
  glossary: [{ term: 'sign in', avoid: ['log in', 'login'] }],
  forbidden: ['cheap', 'free gift', '便宜'],
  guideline: 'Be kind.',
};

test('lists part at commas and lines, and saved rules read back as they were', () => {
  expect(parseHouseForm(typed)).toEqual(rules);
  expect(parseHouseForm(toHouseForm(rules))).toEqual(rules);
});

test('rules past a limit are refused', () => {
  expect(parseHouseForm({ ...typed, forbidden: 'x'.repeat(100_000) })).toHaveProperty('problem');
});
