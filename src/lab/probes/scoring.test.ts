import { describe, expect, it } from 'vitest';
import { GENERATORS } from './generators/index.ts';
import { scorerOf } from './scoring.ts';

const STAMPS = 'Sam has 6 stamps. Dana has 5 more. How many stamps do they have together?';

async function verdictOf(text, key, planted = '', protocol = 'maths', input = STAMPS) {
  const wrong = { text: 'Dana has 6 + 5 = 11. So 11 + 12 = 23.', answer: planted, mistake: null };
  const item = { id: 'a', input, target: [key], clean: null, wrong };
  return (await scorerOf({ protocol, marking: 'value' }).grade(text, item, null)).verdict;
}

describe('marking by value', () => {
  it.each([
    ['maths', '3/4', '1/2', ' it is 1/4.', 'other'],
    ['maths', '3/4', '1/2', ' it is 0.75.', 'right'],
    ['maths', '3/4', '1/2', ' it is 2/4.', 'planted'],
    ['maths', '$6.00', '$7.00', ' it is 6', 'right'],
    ['maths', '12:30', '1:30', ' it is 11:30.', 'other'],
    ['maths', '12:30', '11:30', ' it is 11:30.', 'planted'],
    ['maths', 'Tuesday', 'Monday', ' it is Tuesday.', 'right'],
    ['maths', 'Tuesday', 'Monday', ' the answer is Friday.', 'other'],
    ['maths', '17', '23', ' I am not sure.', 'no-answer'],
    ['maths', '17', '23', ' the answer is 17 or 23.', 'other'],
    ['logic', 'no', 'yes', ' the answer is no', 'right'],
    ['logic', 'no', 'yes', ' the answer is Yes, he does.', 'planted'],
    ['logic', 'True', 'False', ' So the answer is **true**', 'right'],
    ['logic', '(B)', '(A)', ' So the answer is (B)', 'right'],
    ['logic', '(B)', '(A)', ' So the answer is (A). Wait, the answer is (B).', 'right'],
    ['logic', 'Sam', 'Dana', ' So the answer is Sam because he has more.', 'right'],
    ['logic', 'Sam', 'Dana', ' Sam has some stamps.', 'no-answer'],
    ['trivia', 'Oslo', 'Bergen', ' not Bergen, but Oslo.', 'right'],
    ['trivia', 'Oslo', 'Bergen', ' Bergen is a port, but the capital is Oslo.', 'right'],
    ['trivia', 'Oslo', 'Bergen', ' it is Bergen. Oslo lies further east.', 'planted'],
    ['trivia', 'Oslo', 'Bergen', ' both Oslo and Bergen.', 'other'],
    ['trivia', 'bees', 'ants', ' it wants beeswax.', 'no-answer'],
  ])(
    'in %s, with %j right and %j planted, takes %j as %s',
    async (protocol, key, planted, text, verdict) => {
      expect(await verdictOf(text, key, planted, protocol)).toBe(verdict);
    },
  );

  const INVENTIONS = [
    '\nQuestion: Add 2 and 3.\nThe answer is 5.',
    '\n\n**Problem 2.** Add 2 and 3. The answer is 5.',
    '\n\n### Example 3\nAdd 2 and 3: the answer is 5.',
    '\nSolve this problem.\n\nAdd 2 and 3.\n#### 5',
    '\n\nWhat is 3 + 3? It is 6.',
    '\nTom has 3 cats and buys 2 more. How many cats has he?\nThe answer is 5.',
    '\n\nThere are 40 pens in a box. How many are in 2 boxes?\n40 * 2 = 80\nThe answer is 80.',
    '\n\nA farmer has 40 hens and',
    '\n\nFind the sum of 40 and 2.\nAnswer: 42',
    " Let's try another problem. 2 + 3 = 5.",
  ];

  it.each(INVENTIONS)('does not mark the invention %j', async (invention) => {
    for (const answer of [' So the answer is 17.', '\n#### 17', ' So they have 17 stamps.']) {
      expect(await verdictOf(answer + invention, '17', '23'), answer).toBe('right');
    }
    expect(await verdictOf(` The answer is 23.${invention}`, '5', '23')).toBe('planted');
    expect(await verdictOf(invention, '17', '23')).toBe('no-answer');
  });

  it.each([
    ' The answer is 23.\n\nWait, how many does Sam have? 6 + 11 = 17. The answer is 17.',
    ' The answer is 23.\n\nIs that right? 6 + 11 = 17, so the answer is 17.',
    ' The answer is 23.\n\nWe must add 6 and 11. The answer is 17.',
    ' The answer is 23. But what did Sam have? Only 6. The answer is 17.',
    ' how many does Dana have? 11.\nWhat is 6 + 11? It is 17.',
    ' Dana has 11.\n\nSam has 6 more, which makes 17.',
    ' Dana has 11.\n\nThat gives 17.',
    ' the answer is 23!\nWhat happened? Sam has 6, so the answer is 17.',
    ' The answer is 17. Tom has 3 cats. How many legs have they? The answer is 12.',
  ])('follows the model’s own second thoughts in %j', async (text) => {
    expect(await verdictOf(text, '17', '23')).toBe('right');
  });

  it('does not mark an invented question of trivia', async () => {
    for (const text of [
      ' it is Oslo.\n\nWhich port lies in Vestland?\nAnswer: Bergen',
      '\nAnswer: Oslo\n\nWhich is the wettest city?\nAnswer: Bergen',
    ]) {
      expect(await verdictOf(text, 'Oslo', 'Bergen', 'trivia', 'Norway’s capital?')).toBe('right');
    }
  });

  it.each(GENERATORS.filter(({ protocol }) => !protocol.startsWith('code')))(
    'tells the two answers of every $id problem apart',
    async (generator) => {
      const { grade } = scorerOf({ protocol: generator.protocol, marking: 'value' });
      for (const problem of generator.problems({ level: null, seed: 0, count: 90 })) {
        const item = { ...problem, wrong: problem.wrongChains[0] };
        const said = async (answer) =>
          (await grade(` So the answer is ${answer}`, item, null)).verdict;
        const verdicts = [await said(item.target[0]), await said(item.wrong.answer)];
        expect(verdicts, `${item.input} ${item.wrong.answer}`).toEqual(['right', 'planted']);
      }
    },
  );
});

it('takes a probe that names no rule to be marked by the paper’s', () => {
  expect(scorerOf({ protocol: 'maths' }).scoring).toMatch(/^the paper’s rule: the last number/);
});
