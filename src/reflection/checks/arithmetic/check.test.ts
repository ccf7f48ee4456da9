import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkArithmetic } from './check.ts';

const findingsIn = (question, answer) => checkArithmetic({ question, answer });

function repaired(answer, question = '') {
  return findingsIn(question, answer).reduceRight(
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
    ['🙂 14*3 = <<14*3=41>>41', /41/g, '42'],
    ['She packs <<6*7=48>>48 eggs.', /48/g, '42'],
    ['31 (red pens) + 26 (blue pens) = 55', '55', '57'],
    ['4 cups of rice (cooked) + 3 cups of rice (raw) = 8 cups', '8', '7'],
    ['21 tanks * 14 small fish per tank = 284 fish', '284', '294'],
    ['Mass = 90 g - 12 g\nMass = 88 g', '88', '78'],
    ['5kg + 8kg = 14kg', '14', '13'],
    ['4 m * 2 = 8 m and 6 cm * 4 cm = 26 cm^2', '26', '24'],
    ['8 hours * 5 days = 45 hours', '45', '40'],
    ['$12/hour * 4 = $46/day', '46', '48'],
    ['3 pairs + 4 pairs = 8 pairs', '8', '7'],
    ['$5 - $9 = -$3', '$3', '$4'],
    ['41 * 32 = 13,22 pots', '13,22', '1,312'],
    ['$7 \\text{ pens} \\times 6 = 44 \\text{ pens}$', '44', '42'],
    ['x &= 12 + 9 \\\\\n&= 22', '22', '21'],
    ['20% of 50 is 12.', '12', '10'],
    ['15% of $80 = $14', '14', '12'],
    ['3/4 of 20 = 16', '16', '15'],
    ['1/2 + 1/3 = 2/5', '2/5', '5/6'],
    ['\\frac{1}{2} + \\frac{1}{4} = \\frac{2}{6}', '{2}{6}', '{3}{4}'],
    ['1 1/2 + 2 1/4 = 3 1/4', /1\/4$/, '3/4'],
    ['2\\frac{1}{2} \\times 4 = 9', '9', '10'],
    ['3*4+2 = 12+2 = 15', '15', '14'],
    ['3*4+2 = 13+2 = 15', '13+2', '14'],
    ['3 + 4 = 8 * 2 = 16', '8', '7'],
    ['92 * 21 = All seats\n\nSo we have:\n\n1832 = All seats\n', '1832', '1932'],
    ['x = 12 - 5 = 8', '8', '7'],
    ['15 = 3 * 4 + 2', '15', '14'],
    ['She has 8 apples (12 - 5) left.', '8', '7'],
    ['Subtracting 5 from 12 gives 8.', '8', '7'],
    ['If we multiply 6 bags by 7, we get 44.', '44', '42'],
    ['The sum of 19 and 23 is 41.', '41', '42'],
    ['Dividing 84 by 4 gives us 22 rows.', '22', '21'],
    ['7 times 8 is 54.', '54', '56'],
    ['2^5 = 64', '64', '32'],
    ['2^{3+1} = 18', '18', '16'],
    ['3² + 4² = 24', '24', '25'],
    ['12 squared is 124.', '124', '144'],
    ['\\sqrt{9 + 16} = 7', '7', '5'],
    ['The square root of 81 is 8.', /8\.$/, '9.'],
    ['2(3 + 4) = 10', '10', '14'],
    ['10 / 3 = 3.34', '3.34', '3.33'],
    ['50 / 7 ≈ 7.41', '7.41', '7.14'],
    ['2.3 * 3 = 6', /6$/, '6.9'],
    ['17 / 5 = 3 remainder 1', /1$/, '2'],
    ['25% of $80 is $25.', '$25', '$20'],
    ['2½ + ¾ = 3½', '3½', '3 1/4'],
    ['60 km/h × 2.5 h = 140 km', '140', '150'],
    ['Half of 50 is 20.', '20', '25'],
    ['So twice 14 is 26.', '26', '28'],
    ['| Pens | 3 × 4 = 14 |', '14', '12'],
    ['\\begin{align*} x &= 4 \\times 6 \\\\ &= 26 \\end{align*}', '26', '24'],
    ['3.14159 rounded to two decimal places is 3.15.', '3.15', '3.14'],
    ['Rounding 47 to the nearest ten gives 40.', '40', '50'],
    ['The remainder when 17 is divided by 5 is 3.', '3', '2'],
    ['17 mod 5 = 3', '3', '2'],
    ['$2 million + $3 million = $6 million', '6', '5'],
    ['17 ÷ 5 = 2 R 4', '2 R 4', '3 R 2'],
    ['23 / 4 = 5 with a remainder of 1.', '1.', '3.'],
  ])('%s', (text, wrong, right) => {
    expect(repaired(text)).toBe(text.replace(wrong, right));
  });

  it('is named in plain words', () => {
    expect(findingsIn('', '47 pens * 36 = 1592')[0].message).toBe('47 × 36 is 1692, not 1592.');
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
    '3 + 4 = 7 * 2 = 14',
    '3 + 4 = 7/2 = 3.5',
    '2 / 3 = 0.66',
    '33.33 * 3 = 100.00',
    '49 * 21 ≈ 1000',
    '1 box = 3 * 4',
    '2 and 1/2 + 1 = 3.5',
    '6 / 2(1 + 2) = 1',
    '-3^2 = -9',
    '2^3^2 = 512',
    '2 m + 3 = 7',
    '2,5 + 1 = 3,5',
    '5 / 2 = 2,5',
    '3 bags of 4 + 2 = 14',
    'The cost of 2 + 3 tickets is 40.',
    'Working 9-5 is 8 hours.',
    'We asked 20 people (18 - 25).',
    'Dividing 10 by 2 gives 2 groups of 5.',
    'Adding 10% to 50 gives 55.',
    'Subtracting 5 from 12 gives 12 - 5 = 7.',
    '$50 - 20% of $50 = $40',
    '2 hours * 3 = 360 minutes',
    'Is 2 + 2 = 5?',
    'Pages 10-20 = 11 pages',
    'Ages 5 - 12 = $10',
    '1939 - 1945 = 6 years',
    'Winning 3-1 = 3 points',
    'A 2x4 is 1.5 inches thick.',
    '11 + 3 = 2 on a clock.',
    '10 am + 5 hours = 3 pm',
    '$1.5 million + $500,000 = $2 million',
    'The Party claims 2 + 2 = 5.',
    'A common mistake is 1/2 + 1/3 = 2/5.',
    '3 + 4 = 8 (incorrect)',
    '½ cup = 8 tbsp',
    'The first half of 2020 is 182 days.',
    'The inverse of 3 mod 7 is 5.',
    '2.5 rounded to the nearest whole number is 2.',
    'Rounding 4.2 up to the nearest integer gives 5.',
    'Then 1 + 1 = 3, a contradiction.',
  ])('%s', (text) => expect(findingsIn('', text)).toEqual([]));

  it('for a wrong sum that was asked for', () => {
    expect(findingsIn('Give an example of a wrong sum.', '3 + 4 = 8')).toEqual([]);
  });

  it('for a sum quoted from the question', () => {
    expect(repaired('You wrote 2+2=5.', 'Why is 2 + 2 = 5 a slogan?')).toBe('You wrote 2+2=5.');
  });
});

it('repairs any whole-number sum, and leaves the repaired one alone', () => {
  const operand = fc.integer({ min: 1, max: 9999 });
  const error = fc.integer({ min: 1, max: 500 });
  const sum = fc.tuple(operand, fc.constantFrom('+', '-', '*'), operand, error);
  fc.assert(
    fc.property(sum, fc.constantFrom('', ' pens'), ([a, operator, b, off], unit) => {
      const value = { '+': a + b, '-': a - b, '*': a * b }[operator];
      const text = (result) => `She has ${a}${unit} ${operator} ${b} = ${result}${unit}.`;
      expect(repaired(text(value + off))).toBe(text(value));
      expect(findingsIn('', text(value))).toEqual([]);
    }),
    { seed: 1 },
  );
});

it('copes with very long and deeply nested text', () => {
  const long = `${'('.repeat(10_000)}1${' + 1)'.repeat(10_000)} = 2. ${'1 = '.repeat(10_000)}`;
  expect(findingsIn('', long)).toEqual([]);
});
