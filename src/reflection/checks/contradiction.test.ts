import { expect, it } from 'vitest';
import { checkContradiction } from './contradiction.ts';

const QUESTION = 'Mia fills 6 jars with 4 plums each. How many plums is that?';
const check = (answer, question = QUESTION) => checkContradiction({ question, answer });

it.each([
  ['6 * 4 = 24 plums.\nThe answer is 42.', '42', '24'],
  ['6 * 4 = 24.\nSo, Mia has 26 plums in her 6 jars.', '26', '24'],
  ['6 \\times 4 = 24, hence \\boxed{28}', '28', '24'],
  ['6 * 4 = 24\n#### 24\nThe answer is: 6', '6', '24'],
  ['The answer is 28. 6 * 4 = 24. So the answer is 24.', '28', '24'],
  ['The answer is 24. The final answer is 25.', '25', undefined],
])('finds the contradiction in %j', (answer, marked, replacement) => {
  const findings = check(answer);
  expect(findings.map(({ start, end }) => answer.slice(start, end))).toEqual([marked]);
  expect(findings[0].replacement).toBe(replacement);
});

it.each([
  '6 * 4 = 24.\nThe answer is 24.',
  '6 * 4 = 24.\nSo she has 2 dozen.',
  '4 - 6 = -2.\nThe answer is 2.',
  '25 / 4 = 6.25.\nThe answer is 7.',
  '6 * 4 = 24. She eats 5 of them, so the answer is 19.',
  '6 * 4 = 24, so the sum of its digits is \\boxed{8}.',
  '6 * 4 = 25.\nThe answer is 24.',
  'The answer is 20. Wait, that is wrong. The answer is 24.',
  'a) The answer is 24.\nb) The answer is 6.',
  '6 * 4 = 24. Plums were first grown 2000 years ago.',
])('raises no alarm on %j', (answer) => expect(check(answer)).toEqual([]));

it('allows a last step done in the head with a number that no sum has used', () => {
  const question = 'Mia fills 6 jars with 4 plums each and has 9 loose. How many has she?';
  expect(check('6 * 4 = 24.\nThe answer is 33.', question)).toEqual([]);
});
