import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { describeWithData } from '../../../lab/testing/public-data.ts';
import { checkArithmetic } from './index.ts';

function mended(answer, question = '') {
  return checkArithmetic(question, answer).reduceRight(
    (text, { start, end, replacement }) => text.slice(0, start) + replacement + text.slice(end),
    answer,
  );
}

describe('a wrong sum', () => {
  it.each([
    ['So Tom has 17 + 26 = 42 apples.', '42', '43'],
    ['53 bags * 41 cookies/bag = 2193 cookies', '2193', '2173'],
    ['It costs $1,200.50 + $300 = $1,400.50.', '1,400.50', '1,500.50'],
    ['$2.25 x 2 = $5.50', '5.50', '4.50'],
    ['\\(12 \\times 13 = 146\\)', '146', '156'],
    ['\\[\\frac{84}{4} = \\boxed{24}\\]', '24', '21'],
    ['- 9 - 4 = **6**', '6', '5'],
    ['Total = (8 + 4) * 3 = 38 (in all)', '38', '36'],
    ['80 * 25% = 30', '30', '20'],
    ['3 / 4 * 100 = 70%', '70', '75'],
    ['3 / 8 = 45%', '45', '37.5'],
    ['10 / 3 = 4.5', '4.5', '3.33'],
    ['7 times 8 equals 54.', '54', '56'],
    ['-4 + 1 = -5', '-5', '-3'],
    ['60 miles/hour * 3 hours = 120 miles', '120', '180'],
    ['14 + 9\n= 25', '25', '23'],
    ['Cost = price * count\nCost = 46 * $37\nCost = $1782\n', '1782', '1702'],
    ['🙂 14*3 = <<14*3=41>>41', /41$/, '42'],
  ])('%s', (text, wrong, right) => {
    expect(mended(text)).toBe(text.replace(wrong, right));
  });

  it('is named in plain words', () => {
    expect(checkArithmetic('', '47 pens * 36 = 1592')[0].message).toBe(
      '47 × 36 is 1692, not 1592.',
    );
  });
});

describe('no alarm', () => {
  it.each([
    '10 / 3 = 3.33',
    '17 / 5 = 3 remainder 2',
    '17 / 5 = 4 buses',
    '2x + 3 = 7',
    'x + 5 + 3 = 12',
    'y - 2 + 3 = 9',
    '5 + 3 = 2 * 4',
    '1/2 + 1/4 = 3/4',
    '1 1/2 + 2 = 3.5',
    '6 / 1/2 = 12',
    '2^3 + 1 = 9',
    '3! + 1 = 7',
    'half of 10 + 2 = 7',
    '20% of 50 + 10 = 20',
    '$50 + 10% = $55',
    '2 hours + 30 minutes = 150 minutes',
    '3 dozen + 2 = 38',
    '30 + 30 = 1 hour',
    '25 + 25 = $0.50',
    '9 + 5 = 2 (mod 12)',
    '17:30 - 9:00 = 8.5',
    'So 2/5 = 14 acres',
    'his 9 cousins + his 1 aunt + 1 dog = 11',
    '3\\cdot5\\cdot2 = 30',
    '10,\\!000 / 4 = 2500',
    '\\sqrt{9 + 16} = 5',
    '`1 + 1 = 3`',
    '```\nassert 2 + 2 = 5\n```',
    'In binary, 1 + 1 = 10.',
    'The claim 2 + 2 = 5 is false.',
    '3 + 4 != 8',
  ])('%s', (text) => expect(checkArithmetic('', text)).toEqual([]));

  it('for a sum quoted from the question', () => {
    expect(mended('You wrote 2+2=5.', 'Why is 2 + 2 = 5 a slogan?')).toBe('You wrote 2+2=5.');
  });
});

it('mends any whole-number sum, and leaves the mended one alone', () => {
  const operand = fc.integer({ min: 1, max: 9999 });
  const slip = fc.integer({ min: 1, max: 500 });
  const sum = fc.tuple(operand, fc.constantFrom('+', '-', '*'), operand, slip);
  fc.assert(
    fc.property(sum, fc.constantFrom('', ' pens'), ([a, operator, b, off], unit) => {
      const value = { '+': a + b, '-': a - b, '*': a * b }[operator];
      const text = (result) => `She has ${a}${unit} ${operator} ${b} = ${result}${unit}.`;
      expect(mended(text(value + off))).toBe(text(value));
      expect(checkArithmetic('', text(value))).toEqual([]);
    }),
    { seed: 1 },
  );
});

it('copes with very long and deeply nested text', () => {
  const long = `${'('.repeat(50_000)}1${' + 1)'.repeat(50_000)} = 2. ${'1 = '.repeat(50_000)}`;
  expect(checkArithmetic('', long)).toEqual([]);
});

describeWithData('GSM8K', (path) => {
  it('raises an alarm on under 0.5% of the gold solutions', () => {
    const lines = readFileSync(path('gsm8k/test.jsonl'), 'utf8').trim().split('\n');
    const rows = lines.map((line) => JSON.parse(line));
    const flagged = rows.filter(({ question, answer }) => checkArithmetic(question, answer).length);
    expect(flagged.length / rows.length).toBeLessThan(0.005);
  });
});
