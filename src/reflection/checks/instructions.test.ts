import { expect, it } from 'vitest';
import { checkInstructions } from './instructions.ts';

it.each([
  ['Use at most 2 words.', 'Red and blue too', 'at most 2 words; this has 4', 'blue too'],
  ['Use one sentence.', 'It is red. It is big.', 'exactly 1 sentence; this has 2', 'It is big.'],
  ['List two fruits.', '1. Fig\n2. Pear\n3. Plum', 'exactly 2 list items; this has 3', '3. Plum'],
  ['Use bullet points.', 'Figs and pears', 'bullet points; this has none', 'pears'],
  ['Avoid the word "wet".', 'Wetland is Wet.', 'a reply without "wet"; this uses it 1 time', 'Wet'],
  ['Use lower case.', 'a big École', 'lower case only; this has "École"', 'École'],
  ['No commas.', 'Red, blue', 'no commas; this has 1', ','],
  [
    'Start with "Yes".',
    'Well, yes',
    'a reply that starts with "Yes"; this starts with "Well,"',
    'Well,',
  ],
])('names and marks the breach of %j', (question, answer, message, marked) => {
  const findings = checkInstructions({ question, answer });
  expect(findings.map((one) => [one.message, answer.slice(one.start, one.end)])).toEqual([
    [`The prompt asks for ${message}.`, marked],
  ]);
});

it.each([
  ['Answer in one short sentence.', 'Martin Luther King Jr. spoke in the U.S. on Aug. 28.'],
  ['Answer in one short sentence.', 'It was written by W. Shakespeare and No. 5 is lost.'],
  ['Answer in one short sentence.', 'The song "Help!" was a hit.'],
  ['List three fruits.', 'Figs, pears and plums.'],
  ['List two fruits.', '1. Fig\n   - sweet\n2. Pear\n   - soft'],
  ['Answer in lower case.', '42'],
  ['Give 2 bullet points.', '- Fig\n  - sweet\n- Pear\n  - soft'],
  ['Describe the sea in two sentences.', '大海很蓝。它很大。'],
])('finds no fault in %j answered by %j', (question, answer) => {
  expect(checkInstructions({ question, answer })).toEqual([]);
});
