import { expect, it } from 'vitest';
import { wordProblemsTask } from './word-problems.ts';

// Most generators start from the answer. These start from the numbers in the story, in their order.
const SOLUTIONS = {
  join: (a, b) => a + b,
  'give-away': (a, b) => a - b,
  'two-parts': (a, b) => a + b,
  'missing-part': (a, b) => a - b,
  'how-many-more': (a, b) => a - b,
  'older-by': (a, b) => a + b,
  'equal-groups': (a, b) => a * b,
  'fair-shares': (a, b) => a / b,
  'how-many-fit': (price, money) => money / price,
  'times-as-many': (a, b) => a * b,
  'off-and-on': (start, off, on) => start + on - off,
  change: (count, price, paid) => paid - count * price,
  'unrelated-count': (stock, _, sold) => stock - sold,
  'unrelated-price': (rows, seats) => rows * seats,
  'unknown-start': (lost, found, now) => now + lost - found,
  'fewer-and-total': (count, gap) => count + (count - gap),
  'keep-then-share': (baked, kept, friends) => (baked - kept) / friends,
  'unit-price': (few, cost, wanted) => (cost / few) * wanted,
  'round-up': (seats, people) => Math.ceil(people / seats),
  fence: (length, width) => 2 * (length + width),
  shopping: (a, priceA, b, priceB, paid) => paid - a * priceA - b * priceB,
  'discount-and-tax': (price, off, tax) => price * (1 - off / 100) * (1 + tax / 100),
  overtime: (rate, usual, times, hours) => rate * (usual + times * (hours - usual)),
  'fraction-of-the-rest': (pages, a, b, c, d) => pages * (1 - a / b) * (1 - c / d),
  'catching-up': (slow, lead, fast) => (slow * lead) / (fast - slow),
  'leaking-tank': (size, start, tap, leak) => (size - start) / (tap - leak),
  'ratio-gap': (total, a, b) => (total * (a - b)) / (a + b),
  'needed-score': (a, b, c, goal) => goal + (goal - a) + (goal - b) + (goal - c),
  'two-prices': (tickets, total, adult, child) => (total - tickets * child) / (adult - child),
  'chained-comparison': (first, times, drop) => first + first * times + (first * times - drop),
  profit: (crates, each, cost, spoilt, price) => crates * (each * price - cost) - spoilt * price,
};

const { items } = wordProblemsTask.items({ level: null, seed: 1, count: 6000 });

it('has answers that follow from the numbers in each story', () => {
  for (const { input, target, pattern } of items) {
    const numbers = input.match(/\d+(\.\d+)?/g).map(Number);
    expect(Number(target), input).toBeCloseTo(SOLUTIONS[pattern](...numbers), 9);
  }
});

it('has positive answers, in whole things or whole cents, and no "1 apples"', () => {
  for (const { input, target } of items) {
    expect(target, input).toMatch(input.includes('$') ? /^[1-9]\d*(\.\d\d?)?$/ : /^[1-9]\d*$/);
    expect(input).not.toMatch(/ 1 [a-z]/);
  }
});
