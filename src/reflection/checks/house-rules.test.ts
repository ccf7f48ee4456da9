import fc from 'fast-check';
import * as v from 'valibot';
import { expect, it } from 'vitest';
import { HouseRulesSchema } from '../house-rules.ts';
import { checkHouseRules } from './house-rules.ts';

const house = v.parse(HouseRulesSchema, {
  glossary: [
    { term: 'sign in', avoid: ['log in', 'log'] },
    { term: 'GitHub', avoid: ['github'] },
    { term: 'New York', avoid: ['York'] },
  ],
  forbidden: ['café', 'C++', 'a.*', '秘密'],
});

it.each([
  ['Log in, LOG IN or log\nin.', ['Log in>Sign in', 'LOG IN>SIGN IN', 'log\nin>sign in']],
  ['A catalog of logs, and `log in` as code.', []],
  ['GitHub, not Github.', ['Github>GitHub']],
  ['New York or York', ['York>New York']],
  ['CAFÉ, cafe\u0301, cafés', ['CAFÉ', 'cafe\u0301']],
  ['C++ and abc', ['C++']],
  ['这是秘密的', ['秘密']],
])('marks %j', (answer, marked) => {
  const found = checkHouseRules({ answer, house }).map(({ start, end, replacement }) =>
    [answer.slice(start, end), replacement ?? []].flat().join('>'),
  );
  expect(found).toEqual(marked);
});

it('finds any term in itself, as text', () => {
  const terms = fc.string({ unit: 'grapheme-ascii' }).filter((term) => term.trim() !== '');
  fc.assert(
    fc.property(terms, (term) => {
      const rules = { ...house, glossary: [], forbidden: [term] };
      expect(checkHouseRules({ answer: term, house: rules })).toHaveLength(1);
    }),
    { seed: 1 },
  );
});

it.each([
  [{ forbidden: [' '] }, 'cannot be empty'],
  [{ banned: [] }, 'with only "glossary"'],
  [{ glossary: [{ term: 'a' }] }, '"term" and "avoid"'],
  [{ guideline: 'x'.repeat(2001) }, 'at most 2000'],
])('says what is wrong with house rules (%#)', (input, message) => {
  expect(() => v.parse(HouseRulesSchema, input)).toThrow(message);
});
