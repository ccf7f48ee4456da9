import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { finalNumber } from './final-number.ts';

const valueOf = (reply, question = '') => finalNumber(reply, question)?.value ?? null;

describe('ways to write a number', () => {
  it.each([
    ['It costs $1,200.50.', 1200.5],
    ['3/4', 0.75],
    ['She needs 1 1/2 cups.', 1.5],
    ['2½ hours', 2.5],
    ['$-\\frac{3}{4}$', -0.75],
    ['\\(2\\dfrac14\\)', 2.25],
    ['It falls to −7 degrees.', -7],
    ['The balance is -$40.', -40],
    ['negative 3', -3],
    ['It is minus five.', -5],
    ['.5', 0.5],
    ['1.1 million people', 1_100_000],
    ['3.2 \\times 10^{4}', 32_000],
    ['4e-3', 0.004],
    ['\\boxed{12{,}500}', 12_500],
    ['\\boxed{\\$7,\\!250}', 7250],
    ['\\boxed{48 \\text{ cm}^2}', 48],
    ['The area is 48 m².', 48],
    ['It weighs 15kg.', 15],
    ['１８', 18],
    ['Twenty-one', 21],
    ['There are three hundred and six.', 306],
    ['two million, forty thousand and nine', 2_040_009],
    ['a hundred', 100],
    ['two and a half', 2.5],
    ['three quarters', 0.75],
    ['four point two five', 4.25],
    ['zero', 0],
    ['12 dollars and 50 cents', 12.5],
    ['3 pounds 5 pence', 3.05],
    ['The answer is 2^3', 8],
    ['\\boxed{2^{-2}}', 0.25],
    ['The answer is \\sqrt{16}', 4],
    ['3√4', 6],
    ['One.', 1],
  ])('%s', (reply, value) => expect(valueOf(reply)).toBe(value));

  it.each(['25%', '25 per cent', 'twenty-five percent', '$25\\%$'])('%s', (reply) =>
    expect(finalNumber(reply)).toMatchObject({ value: 25, percent: true }),
  );

  it.each(['', 'I cannot tell.', 'Someone often sent H2O.', '1/0'])('finds none in "%s"', (reply) =>
    expect(finalNumber(reply)).toBeNull(),
  );
});

describe('which number is the answer', () => {
  it.each([
    '9 + 9 = <<9+9=18>>18\n#### 18',
    'She has 20-2\nA: 18',
    'The answer is 18 because 9 + 9 makes 2 nines.',
    '**Answer:** 18\n\nThat took 2 steps.',
    'The answer is 9 + 9 = 18.',
    'So 18 = 9 + 9.',
    'We get 18. This is the number of pens in 3 boxes.',
    'He earns $9/day x 2 days = $18/week.',
    'Answer: 3 + 3 = 6. Then 6 * 3 = 18.',
    'Answer:\n1. Add 9 and 9.\n2. That gives 18.',
    '#### 1. Add\nThe sum is 18.',
    '<answer>18</answer> I used 2 steps.',
    '\\boxed{18}, and this answer is the same as on day 2.',
    '\\boxed{16}. Wait, that is wrong. The answer is 18.',
    'The answer is 16. No: \\boxed{18}',
    '\\boxed{9 + 9 = 18}',
    'The sum is 18. \\boxed{',
    'Therefore he has 18 apples left after 3 days.',
    'After 3 days he has a total of 18 apples.',
    'Each of the 4 boxes holds 18 pens.',
    'She has 18 left, since 2 were eaten.',
    'Since 2 were eaten, she has 18.',
    'She has 18 left (20 - 2).',
    'She has **18** pens and 2 cases.',
    'He scored 18 out of 20.',
    'So 4 x 4 = 16, and 2 more make 18.',
    '20-2 = 18',
    '20 -2 =18',
    'Total:\n- 18 pens',
    'He reads 18 pages on the 3rd day, by 10:30.',
    'The sum is 18. That is one way to add the two numbers.',
    'The sum is 18. Would you like 2 more examples?',
    'The sum is 18.\nQuestion: Add 2 and 3.\nThe answer is 5.',
    '<think>The answer is 16.</think>It makes 18.',
    'The answer is not 16. It is 18.',
    'My previous answer was 15, but the correct result is 18.',
    'It makes 18. My previous answer was 15.',
    'My previous answer was 18.',
    'The answer is 15.\n\nWait, that is wrong. So Tom has 18 apples.',
    '\\boxed{15}\nNo, I made a mistake: 23 - 5 = 18.',
    'Tom has 18 apples left.\n\nCheck: 18 + 5 = 23.',
    'Tom has 15 left. Let me check: 23 - 5 = 18.',
    'Tom has 15 left. Check: 15 + 5 = 20, not 23. He has 18.',
    'It is 18. We may check our answer: 23 = 18 + 5.',
    'She has 18 apples, not 15.',
    'It is 18 rather than 15.',
  ])('%j', (reply) => expect(valueOf(reply)).toBe(18));

  it('passes over numbers that the question gave', () => {
    const reply = 'So she reads 40 pages in 5 hours.';
    expect(valueOf(reply, 'She reads 8 pages an hour. How long do 40 pages take?')).toBe(5);
    expect(valueOf(reply, 'She reads 8 pages an hour. How many in 5 hours?')).toBe(40);
  });

  it('keeps a result that happens to be in the question', () => {
    expect(valueOf('3 * 4 = 12 and 12 - 8 = 4', 'What is 3 * 4 - 8?')).toBe(4);
  });
});

describe('properties', () => {
  it('reads back any amount, with or without separators', () => {
    const frames = ['#', 'The answer is #.', 'So it is # after 3 days.', '7 + 1 = 8\n\\boxed{#}'];
    const cents = fc.integer({ min: -1e9, max: 1e9 });
    fc.assert(
      fc.property(cents, fc.boolean(), fc.constantFrom(...frames), (amount, useGrouping, frame) => {
        const written = (amount / 100).toLocaleString('en-GB', { useGrouping });
        expect(valueOf(frame.replace('#', written))).toBe(amount / 100);
      }),
      { seed: 1 },
    );
  });

  it.each([
    '1',
    '1,',
    ',000',
    '1 ',
    ' ',
    '\n',
    '*',
    '#',
    '{',
    '\\boxed{',
    '\\frac{1',
    'one ',
    'answer: ',
    '<<',
    '1=',
    'Wait, ',
    'answer is right. ',
    'Check 1. ',
    '.',
  ])('gets through %j repeated 100,000 times', (piece) =>
    expect(valueOf(`${piece.repeat(100_000)}\nSo the answer is 4.`)).toBe(4),
  );
});

it('the number of what is asked for may be followed by "more"', () => {
  const reply = 'She needs 8 more weeks to collect the other 80 cards.';
  expect(finalNumber(reply, 'How many more weeks will it take?')?.value).toBe(8);
});

it('the amount by which something rose is no operand', () => {
  const reply = 'The rent increased by 8% from 1238 to 1337.';
  expect(finalNumber(reply, 'rent went from 1238 to 1337')?.value).toBe(8);
});
