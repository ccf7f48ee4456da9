import { expect, it } from 'vitest';
import { approves, chanceOfYes } from './verdict.ts';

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

it.each([
  [{ Yes: 0.4, ' yes': 0.2, No: 0.2, The: 0.1 }, 0.75],
  [{ Yes: 0.4, The: 0.1 }, 0.8],
  [{ No: 0.76, The: 0.2 }, 0.05],
  [{ The: 0.5, Not: 0.3 }, 0.5],
])('weighs yes against no in %j', (chances, expected) => {
  const alternatives = Object.entries(chances).map(([text, p]) => ({ text, logprob: Math.log(p) }));
  expect(chanceOfYes({ alternatives })).toBeCloseTo(expected);
});
