import { expect, it } from 'vitest';
import { approves } from './verdict.ts';

it.each([
  'No mistakes.',
  'The answer is correct.',
  "I don't see any errors here.",
  'There are no obvious mistakes, and the sum looks right.',
])('approves: %s', (text) => expect(approves({ text, endReason: 'end' })).toBe(true));

it.each([
  'The answer is not correct.',
  "That isn't right.",
  'Step 1 is correct. However, step 2 subtracts.',
  'No mistakes in the sum, but the name is wrong.',
  'The correct answer is 12.',
  'Step 1 is correct, but step 2 uses 45 where the question says 46.',
  "I'm not sure if the answer is correct.",
  'It was written by George Eliot.',
])('does not approve: %s', (text) => expect(approves({ text, endReason: 'end' })).toBe(false));

it('does not take the praise of a critique that was cut off for a verdict', () => {
  expect(approves({ text: 'Step 1 is correct. Step 2', endReason: 'token-limit' })).toBe(false);
});
