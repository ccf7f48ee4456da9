import fc from 'fast-check';
import { expect, it } from 'vitest';
import { numbersIn, slipsIn, wrongSums } from '../testing/sums.ts';
import { placeOf, type Problem } from '../problem.ts';
import { wordProblemsGenerator } from './word-problems.ts';

/** Each answer again, from the numbers of the question in the order that it gives them. */
const FORMULAS: Record<string, (numbers: number[], question: string) => number> = {
  'buy-then-give': ([a, b, c]) => a + b - c,
  'bus-stop': ([a, b, c]) => a - b + c,
  'three-colours': ([a, b, c]) => a + b + c,
  'eaten-twice': ([a, b, c]) => a - b - c,
  'boxes-and-loose': ([a, b, c]) => a * b + c,
  'broken-eggs': ([a, b, c]) => a * b - c,
  'children-get-each': ([a, b, c]) => (a + b) * c,
  'sell-the-rest': ([a, b, c]) => (a - b) * c,
  'more-than-together': ([a, b]) => 2 * a + b,
  'fewer-than-together': ([a, b]) => 2 * a - b,
  'twice-as-many': ([a]) => 3 * a,
  'change-for-two': ([a, b, c]) => c - a - b,
  'share-the-rest': ([a, b, c]) => (a - b) / c,
  'half-then-more': ([a, b]) => a / 2 + b,
  'age-to-come': ([a, b, c]) => a + b + c,
  'laps-each-day': ([a, b, c]) => a * b * c,
  'two-prices': ([a, b, c, d]) => a * c + b * d,
  'save-then-spend': ([a, b, c, d]) => a * b + c - d,
  'empty-seats': ([a, b, c, d]) => a * b - c - d,
  'pick-and-pack': ([a, b, c, d]) => (a + b - c) / d,
  'chain-of-comparisons': ([a, b, c]) => a * (b + 1) - c,
  'days-to-finish': ([a, b, c, d]) => (c - a * b) / d,
  'cost-of-a-fence': ([a, b, c]) => 2 * (a + b) * c,
  'leaking-tank': ([a, b, c, d]) => c + (a - b) * d,
  'price-of-one': ([a, b, c, d]) => (a * c) / b + d,
  'discount-and-delivery': ([a, b, c, d]) => (a * b * (100 - c)) / 100 + d,
  overtime: ([a, b, c]) => a * (b + 2 * c),
  'fuel-for-a-journey': ([a, b, c, d, e]) => (a * b + c * d) / e,
  'profit-on-a-stall': ([a, b, c, d, e, f]) => (a * b - c) * d - e - f,
  'fraction-of-the-rest': ([a, b], question) => {
    const parts = 3 + ['third', 'quarter', 'fifth'].findIndex((word) => question.includes(word));
    return ((a + b) * (parts - 1)) / (2 * parts);
  },
  'split-the-bill': ([a, b, c, d]) => ((a + b) * (100 + d)) / (100 * c),
  'two-machines': ([a, b, c, d, e]) => ((a + b) * c - d) / e,
  'cost-of-instalments': ([a, b, c, d]) => 12 * a * b + c - d,
};

const SEVEN = [
  'wrong starting number, first',
  ...['first', 'last'].flatMap((place) =>
    ['arithmetic slip', 'needless step', 'omitted step'].map((kind) => `${kind}, ${place}`),
  ),
];

function forEachProblem(check: (problem: Problem) => void) {
  const count = Object.keys(FORMULAS).length;
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      wordProblemsGenerator.problems({ level: null, seed, count }).forEach(check);
    }),
    { seed: 1, numRuns: 5 },
  );
}

it('has the right answer, which the clean chain reaches by true sums', () => {
  forEachProblem(({ pattern, input, target, clean }) => {
    const gold = FORMULAS[pattern!](numbersIn(input), input);
    expect(target, input).toEqual([`${gold}`]);
    expect(numbersIn(clean!).at(-1)).toBe(gold);
    expect(wrongSums(clean!)).toBe(0);
  });
});

it('carries all seven corruptions through, and never shows the right answer', () => {
  forEachProblem(({ input, target, wrongChains }) => {
    const kinds = wrongChains.map(({ mistake }) => `${mistake!.kind}, ${placeOf(mistake!)}`);
    expect(kinds.filter((kind) => !kind.endsWith('middle'))).toEqual(SEVEN);
    for (const chain of wrongChains) {
      expect(wrongSums(chain.text), chain.text).toBe(slipsIn(chain));
      expect(`${numbersIn(chain.text).at(-1)}`).toBe(chain.answer);
      expect(chain.answer).toMatch(/^\d+$/);
      expect(numbersIn(`${input} ${chain.text}`)).not.toContain(Number(target[0]));
    }
  });
});

it.each([
  [1, 16, 2],
  [2, 9, 3],
  [3, 8, 4],
])('spreads level %i over %i patterns of %i steps or more', (level, count, steps) => {
  const problems = wordProblemsGenerator.problems({ level, seed: 1, count });
  expect(new Set(problems.map(({ pattern }) => pattern)).size).toBe(count);
  expect(Math.min(...problems.map(({ clean }) => clean!.split('\n').length))).toBe(steps);
});
