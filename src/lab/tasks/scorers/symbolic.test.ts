import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { describeWithData } from '../../testing/public-data.ts';
import { symbolicScorer } from './symbolic.ts';

const score = (reply, target, input = '') =>
  symbolicScorer.score(reply, { id: '1', input, target });
const matches = async (answer, target) => (await score(`\\boxed{${answer}}`, target)).correct;
const rows = (table) =>
  table
    .trim()
    .split('\n')
    .map((row) => row.trim().split(/ {2,}/));

beforeAll(() => import('./maths/equivalence.ts'), 120_000);

// Each row: a target, a form that means the same, and a near miss.
const FORMS = rows(String.raw`
  \frac{5}{8}   0.625   0.62
  \dfrac58   10/16   8/5
  \frac 7{12}   7 \div 12   \frac{71}{2}
  \frac{1}{7}   7^{-1}   0.142857
  2\frac{1}{3}   7/3   2/3
  -1\frac12   -1 1/2   -1/2
  \frac{\sqrt{2}}{2}   sqrt(2)/2   sqrt(2/2)
  \frac{1}{\sqrt3}   √3/3   √3
  4\sqrt{3}   \sqrt{48}   3\sqrt4
  \sqrt[3]{-27}   -3   3
  \frac{3\pi}{4}   3pi/4   3/4
  10\pi   10π   31.4159
  2x^2   2*x**2   (2x)^2
  x^2 - 5x + 6   6 − 5x + x²   x^2 + 5x + 6
  x^{10}+1   1 + x^10   x^{10}+2
  (m+4)(n-1)   mn - m + 4n - 4   (n+4)(m-1)
  \frac{x+1}{x-1}   1 + 2/(x-1)   x+1/x-1
  |x|   \sqrt{x^2}   x
  2\ln x   ln(x^2)   \log x^2
  \sin 2x   2\sin x\cos x   2\sin x
  \tan^2 x   sec(x)^2 - 1   \tan x^2
  \sin^{-1} x   arcsin(x)   \csc x
  \log_2 32   5   16
  \binom{10}{3}   5!   720!
  4A^2   A \cdot 4A   4a^2
  3 - 4i   -4i + 3   3 + 4i
  2i   (1+i)^2   2
  -1   e^{i\pi}   1
  0   \sin \pi   2^{-5000}
  2^{3000}   2^3000   2^{3001}
  2^{60}-1  1152921504606846975  2^{60}
  2^{45}-1  -1+2^{45}  2^{45}
  2^{100}-1  (2^{50}-1)(2^{50}+1)  2^{100}+1
  2^{2024}-1  4^{1012}-1  2^{2024}
  2^{5000}  4^{2500}  2^{5000}+1
  20!-1  2432902008176639999  20!
  \binom{100}{50}  \frac{100!}{50!50!}  \binom{100}{50}+1
  2^{-60}  \frac{1}{4^{30}}  0
  e^{-50}  1/e^{50}  0
  1-\frac{1}{2^{50}}  \frac{2^{50}-1}{2^{50}}  1
  1  1.000000000000000000  0.99999999999999999
  \sqrt{2^{100}+1}  \sqrt{1+4^{50}}  2^{50}
  10^{20}\pi+1  1+\pi 10^{20}  10^{20}\pi
  (2^{60}-1)x  2^{60}x-x  2^{60}x
  \sqrt{2}  1.4142135623730951  1.41421356
  1  \sin^2 x + \cos^2 x  \cos 10^{-9}
  14500  14 500  14
  125000  1,25,000  1, 25
  123456789012345678901   123,456,789,012,345,678,901   123456789012345678902
  24,\!600   24600   24, 600
  \left( 1, \frac{\pi}{3} \right)   (1, pi/3)   (pi/3, 1)
  (4, -1)   y = -1, x = 4   x = -1, y = 4
  (4, -1)   (x, y) = (4, -1)   (4, -1, 0)
  [1, 6)   1 \le x < 6   (1, 6)
  (-\infty, 4]   x <= 4   x < 4
  x > 3   3 < x   x < 3
  x \geq -2   x \in [-2, +\infty)   y \geq -2
  (-\infty, 1) \cup (5, \infty)   x > 5 \text{ or } x < 1   (1, 5)
  (10,200)   (10, 200)   10200
  \infty   infinity   9^{9^9}
  4, -6   x = -6 or x = 4   4
  \{1, 2, 8\}   8, 2, and 1   1, 2, 8, 9
  2 \pm \sqrt{7}   2 - \sqrt7, 2 + \sqrt7   2 + \sqrt7
  -3, 3   x = ±3   x = 3
  \emptyset   \text{no solution}   0
  \begin{pmatrix} 1/2 \\ -3 \end{pmatrix}   (0.5, -3)   (-3, 0.5)
  \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}   [[1, 2], [3, 4]]   \begin{bmatrix} 1 & 3 \\ 2 & 4 \end{bmatrix}
  3   x = 12/4 = 3   2x = 3
  x = 3   3   y = 3
  x = 3   3 = x   2x = 6
  y = 3x - 1   6x - 2y = 2   y = 3x + 1
  x + 2y - 7 = 0   x + 2y = 7   0
  4x + 1   f(g(x)) = 1 + 4x   4x
  \sqrt{2}   x = \sqrt{2} \approx 1.41   1.41
  40^\circ   40 degrees   140°
  12 \text{ cm}^2   12   144
  \$4.50   4.5 dollars   45
  20\%   0.2   0.2\%
  9\text{ m/s}   9   9m
  31_4   31   31_5
  \text{west}   West   stew
  \text{(D)}   D   (A)
`);

describe('equivalence', () => {
  it.each(FORMS)('%s is %s, and not %s', async (target, same, different) => {
    expect(await matches(same, target)).toBe(true);
    expect(await matches(different, target)).toBe(false);
  });

  it('knows a product from its expansion, and from one that is out by 1', async () => {
    const small = fc.integer({ min: -30, max: 30 });
    await fc.assert(
      fc.asyncProperty(small, small, small, small, async (a, b, c, d) => {
        const product = `(${a}x + ${b})(${c}x + ${d})`;
        const expansion = (slip) => `${b * d + slip} + ${a * d + b * c}x + ${a * c}x^2`;
        expect(await matches(expansion(0), product)).toBe(true);
        expect(await matches(expansion(1), product)).toBe(false);
      }),
      { seed: 1 },
    );
  });
});

describe('finding the answer in a reply', () => {
  it.each([
    ['First \\boxed{1}. On reflection it is \\boxed{\\frac{2}{5}}.', '2/5'],
    ['\\boxed{1}. That was a slip, and the answer is 2.', '2'],
    ['\\boxed{1}. This answer is valid for 2 reasons.', '1'],
    ['So $x = \\boxed{1}$ or $x = \\boxed{-4}$.', '-4, 1'],
    ['<answer>\\boxed{7}</answer>', '7'],
    ['The final answer is $\\frac{1}{2}$. I hope it is right.', '0.5'],
    ['The answer is 2x + 1 because 1 is added.', '2x+1'],
    ['**Answer:** sqrt(2)/2', '\\frac{\\sqrt2}{2}'],
    ['Answer: We take 3 from both sides.\nThat leaves x = 4.', '4'],
    ['The answer is Maria.', '\\text{Maria}'],
    ['The curve is a parabola.', '\\text{parabola}'],
    ['2x = 8\nx = 4\nI hope this helps!', '4'],
    ['So the value of x is **4**.', '4'],
    ['So x = 4 is the solution of 2x + 1 = 9.', '4'],
    ['Since 2x = 8, we get x = 4.', '4'],
    ['Therefore, 3x + 4x simplifies to 7x.', '7x'],
    ['The solutions are \\(x = 2\\) and \\(x = -3\\).', '-3, 2'],
    ['We get\n\\[\nx^2 +\n1\n\\]', 'x^2+1'],
    ['The solution is:\nx = 2\ny = 5', '(2, 5)'],
    ['It is:\n\n3x + 6\n\nThis is the expanded form of 3(x + 1).', '3x + 6'],
    ['So the answer is "2x".', '2x'],
    ['So x = 4.\n\nCheck: 2(4) + 3 = 11.', '4'],
    ['So x = 4. My answer is correct.', '4'],
    ['The answer is 5.\n\nWait, that is wrong. So x = 4.', '4'],
    ['The product is 6xy.', '6yx'],
    ['<think>\\boxed{3}</think>x = 4', '4'],
    ['x = 4', 'We halve 8 to get $\\boxed{4}$.'],
  ])('%j', async (reply, target) => {
    expect(await score(reply, target)).toMatchObject({ value: 1, correct: true });
  });

  it('gives nothing for copying out the expression to be expanded', async () => {
    const question = 'Expand $(x + 1)(x + 2)$.';
    expect(await score('(x+1)(x+2)', 'x^2+3x+2', question)).toMatchObject({
      correct: false,
      note: expect.stringContaining('repeats'),
    });
    expect((await score('(x+1)(x+2) = 2+3x+x^2', 'x^2+3x+2', question)).correct).toBe(true);
  });

  it.each([
    ['4x + 3x', '7x', 'Simplify 3x + 4x.'],
    ['(2 + x)(x + 1)', 'x^2+3x+2', 'Expand (x + 1)(x + 2).'],
    ['x^2 + 6 + 5x', '(x+2)(x+3)', 'Factor x^2 + 5x + 6.'],
  ])('gives nothing for %j, which only reorders the question', async (reply, target, question) => {
    expect((await score(reply, target, question)).note).toContain('repeats');
    expect((await score(target, target, question)).correct).toBe(true);
  });

  it.each(['', '$ $', 'x'.repeat(501)])('objects to an unusable target', async (target) => {
    expect(await symbolicScorer.validateItem({ id: '1', input: '', target })).toMatch(
      /empty or longer/,
    );
  });
});

describe('hostile replies', () => {
  it.each([
    '9^9^9^9',
    '100000!',
    '(10^{15})!',
    '\\binom{10^{15}}{10^{14}}',
    '\\binom{10^{15}}{10^{15}-2}',
    '(x+1)^{99999999}',
    'i^{10^{300}+x}',
    '1/0',
    'constructor.constructor("return 7")()',
    '('.repeat(240) + '1' + ')'.repeat(240),
    '{'.repeat(240) + '1' + '}'.repeat(240),
    '±1'.repeat(200),
    '(±1,'.repeat(90) + '1' + ')'.repeat(90),
    '1 ' + 'abc'.repeat(100) + '!',
  ])('scores %s wrong', async (answer) => expect(await matches(answer, '7')).toBe(false));

  it.each([
    '(',
    '\\boxed{',
    '\\boxed{1} ',
    '\\[',
    '$$ ',
    '1 ',
    ' ',
    '\n',
    'a',
    '*',
    'answer: ',
    '\\text{',
  ])('gets through %j repeated 100,000 times', async (piece) =>
    expect((await score(piece.repeat(100_000), '7')).correct).toBe(false),
  );

  it('never rejects', async () => {
    const pieces = String.raw`\frac \sqrt \log \sin \binom \pm \{ \} { } ( ) [ ] | ^ _ ! , = < % - / x i 0 7 .5 ∞ and`;
    const soup = fc.array(fc.constantFrom(...pieces.split(' '))).map((parts) => parts.join(' '));
    await fc.assert(
      fc.asyncProperty(soup, soup, async (reply, target) => {
        expect([0, 1]).toContain((await score(reply, target)).value);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

describeWithData('the symbolic scorer on MATH-500', (path) => {
  async function scoredRight(replyOf, offset) {
    const lines = readFileSync(path('math500/test.jsonl'), 'utf8').trim().split('\n');
    const problems = lines.map((line) => JSON.parse(line));
    let right = 0;
    for (const [index, problem] of problems.entries()) {
      const { answer, problem: question } = problems[(index + offset) % problems.length];
      right += (await score(replyOf(problem), answer, question)).value;
    }
    return right;
  }

  it('scores every solution right against its own answer', async () => {
    expect(await scoredRight(({ solution }) => solution, 0)).toBe(500);
  });

  it('reads every answer without its box', async () => {
    expect(await scoredRight(({ answer }) => `The answer is $${answer}$.`, 0)).toBe(500);
  });

  it("scores under 3% right against the neighbour's answer", async ({ annotate }) => {
    const right = await scoredRight(({ solution }) => solution, 1);
    await annotate(`${right} of 500`);
    expect(right).toBeLessThan(15);
  });
});
