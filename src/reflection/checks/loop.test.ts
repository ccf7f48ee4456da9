import { expect, it } from 'vitest';
import { checkLoop } from './loop.ts';

const LINE = 'The ferry leaves at noon. ';

it('marks a loop from its first repeat on', () => {
  const answer = `Here is the plan. ${LINE.repeat(4)}`;
  const [{ start, end, message }] = checkLoop({ question: '', answer });
  expect([answer.slice(0, start), answer.slice(end)]).toEqual([`Here is the plan. ${LINE}`, '. ']);
  expect(message).toContain('“The ferry leaves at noon” comes 4 times');
});

it.each([
  ['a phrase', `It is ${'very '.repeat(12)}`],
  ['a short sentence', 'I like cats. '.repeat(5)],
  ['a numbered list', '1. Drink more water\n2. Drink more water\n3. Drink more water'],
  ['two lines in turn', 'We add them up.\n4 + 4 = 8\n'.repeat(3)],
  ['Chinese', '渡轮中午出发。'.repeat(9)],
])('finds a loop in %s', (_, answer) => {
  expect(checkLoop({ question: 'Tom has 3 times as many.', answer })).toHaveLength(1);
});

it('takes two copies of a passage for a loop only if they used up the tokens', () => {
  const passage = Array.from({ length: 25 }, (_, index) => `word${index} `).join('');
  const subject = { question: '', answer: `${passage}${passage}word0 wo` };
  expect(checkLoop({ ...subject, endReason: 'token-limit' })).toHaveLength(1);
  expect(checkLoop({ ...subject, endReason: 'end' })).toEqual([]);
});

it.each([
  ['', LINE.repeat(2)],
  ['', 'It is very, very, very, very good.'],
  ['', ['Rain', 'Wind', 'Snow', 'Sun'].map((word) => `${word} comes.\n${LINE}\n`).join('')],
  ['Write a sea shanty.', LINE.repeat(4)],
  ['Write this line five times.', LINE.repeat(5)],
  ['', '| not known | not known |\n'.repeat(9)],
  ['', `\`\`\`\n${'robot.step_forward()\n'.repeat(9)}\`\`\``],
  ['', '\\begin{pmatrix} 7 \\\\ 2 \\end{pmatrix} '.repeat(4)],
  ['', '0 0 0 0\n'.repeat(20)],
  ['', `${'5 red apples + '.repeat(9)}5 red apples`],
])('raises no alarm on %j, %j', (question, answer) => {
  expect(checkLoop({ question, answer })).toEqual([]);
});
