import { expect, it } from 'vitest';
import { chanceOfYes } from './tree.ts';

it.each([
  [{ Yes: 0.4, ' yes': 0.2, No: 0.2, The: 0.1 }, 0.75],
  [{ Yes: 0.4, The: 0.1 }, 0.8],
  [{ No: 0.76, The: 0.2 }, 0.05],
  [{ The: 0.5, Not: 0.3 }, 0.5],
])('weighs yes against no in %j', (chances, expected) => {
  const alternatives = Object.entries(chances).map(([text, p]) => ({ text, logprob: Math.log(p) }));
  expect(chanceOfYes({ alternatives })).toBeCloseTo(expected);
});
