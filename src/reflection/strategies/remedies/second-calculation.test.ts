import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseCalculation } from './second-calculation.ts';

const PENS = 'Ann has 1,200 pens, 8 boxes and 7 bags. How many?';

it.each([
  ['1200 pens / 8 boxes ', '1200 ÷ 8', 150],
  ['1,200 - (8 * 7)', '1200 - (8 × 7)', 1144],
  ['7 - 8', '8 - 7', 1],
  ['8 / 1200', '1200 ÷ 8', 150],
])('reads %s', (written, text, value) => {
  expect(parseCalculation(written, PENS)).toMatchObject({ text, value });
});

it.each(['1200', '8 * 8', '8 + 9', '1200 / 7', '7 - 8 - 1200', '8 +', 'x + 8 + 7', ''])(
  'refuses "%s"',
  (written) => expect(parseCalculation(written, PENS)).toBeNull(),
);

it('allows cents and frost where the question does', () => {
  expect(parseCalculation('$9 / 4', '4 pens cost $9. How much is one?').value).toBe(2.25);
  expect(parseCalculation('3 - 8', 'It is 3 degrees and falls by 8. What now?').value).toBe(-5);
});

it('gives a text that reads back to the same value', () => {
  const number = fc.integer({ min: 1, max: 99 });
  const operator = fc.constantFrom('+', '-', '*', '/');
  const property = fc.property(
    number,
    operator,
    number,
    operator,
    number,
    (a, first, b, second, c) => {
      const question = `Take ${a}, ${b} and ${c}. How much?`;
      const sum = parseCalculation(`(${a} ${first} ${b}) ${second} ${c}`, question);
      if (sum) expect(parseCalculation(sum.text, question)).toEqual(sum);
      else expect(first + second).toMatch(/[-/]/);
    },
  );
  fc.assert(property, { seed: 3 });
});
