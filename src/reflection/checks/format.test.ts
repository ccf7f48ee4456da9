import { expect, it } from 'vitest';
import { checkFormat } from './format.ts';

const marked = (question, answer) =>
  checkFormat({ question, answer }).map(({ start, end }) => answer.slice(start, end));

it.each([
  ['Describe the sea. No emojis.', 'It is blue 🌊', '🌊'],
  ['Describe the sea. Do not use markdown.', 'It is **blue**.', '**blue**'],
  ['Compare cats and dogs in a table.', 'Cats purr.', 'Cats purr.'],
  ['Is it wet? Reply with only "yes" or "no".', 'It may be.', 'It may be.'],
  ['What is 6 times 7? Answer with just the number.', 'The answer is 42.', 'The answer is 42.'],
])('marks the violation of %j', (question, answer, violation) => {
  expect(marked(question, answer)).toEqual([violation]);
});

it.each([
  ['No emojis.', 'Acme™ sells 2 #1 pens © 2020.'],
  ['How do I write without emojis?', 'Leave out 😀.'],
  ['Do not use markdown.', 'In Python, 2**3 is 8.'],
  ['Compare cats and dogs in a table.', '| Cat | Dog |\n| --- | --- |'],
  ['Explain how to store data in a table.', 'Use INSERT.'],
  ['Answer yes or no only.', '**No.**'],
  ['Answer yes or no.', 'Yes, it is.'],
  ['Reply with only the number.', '42 apples'],
])('finds no fault in %j answered by %j', (question, answer) => {
  expect(marked(question, answer)).toEqual([]);
});
