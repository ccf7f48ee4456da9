import fc from 'fast-check';
import { expect, it } from 'vitest';
import { runStrategy } from '../testing/run-strategy.ts';

const question = 'A box has 17 pens and a jar has 26. How many pens are there?';
const vote = (answers, request = {}) =>
  runStrategy(
    'vote',
    answers.map((answer) => (typeof answer === 'number' ? `It is ${answer}.` : answer)),
    { question, ...request },
  );

it('stops as soon as the draft cannot lose', async () => {
  const { kinds, kind, prompts } = await vote([43, 43, 43]);
  expect([kinds, kind]).toEqual(['draft sample sample tally', 'kept']);
  expect(new Set(prompts).size).toBe(1);
});

it('gives the answer of the first attempt that won, with its sums put right', async () => {
  const { answer, trace } = await vote([9, '17 + 26 = 41 pens.', 43, 'pens.', 43]);
  expect(answer).toBe('17 + 26 = 43 pens.');
  expect(trace.stages.at(-2).text).toBe('9: 1 vote, the draft included\n43: 3 votes');
});

it('counts names that overlap as one answer', async () => {
  const script = [
    'It was Mary Shelley.',
    'Jane Austen wrote it.',
    'By Austen.',
    'It is by Jane Austen.',
  ];
  expect((await vote(script, { question: 'Who wrote Emma?' })).answer).toBe(script[1]);
});

it('tells yes from no, whatever names follow', async () => {
  const script = ['Yes, in New South Wales.', ...Array(4).fill('No, it is in New South Wales.')];
  expect((await vote(script, { question: 'Is Sydney the capital?' })).answer).toMatch(/^No/);
});

it('spends nothing on prose', async () => {
  expect((await vote(['Rain falls.'], { question: 'Write a poem.' })).kinds).toBe('draft');
});

it('never ends otherwise than a full count would, and a tie keeps the draft', async () => {
  const ballots = fc.array(fc.integer({ min: 1, max: 3 }), { minLength: 2, maxLength: 8 });
  const property = fc.asyncProperty(ballots, async (all) => {
    const count = (answer) => all.filter((other) => other === answer).length;
    const most = Math.max(...all.map(count));
    const { answer } = await vote(all, { settings: { samples: all.length - 1 } });
    const winner = Number(/\d/.exec(answer)[0]);
    expect(count(winner)).toBe(most);
    if (count(all[0]) === most) expect(winner).toBe(all[0]);
  });
  await fc.assert(property, { seed: 5, numRuns: 100 });
});
