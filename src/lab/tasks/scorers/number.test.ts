import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { describeWithData } from '../../testing/public-data.ts';
import { numberScorer } from './number.ts';

const score = (reply, target, input = '') => numberScorer.score(reply, { id: '1', input, target });

describe('the number scorer', () => {
  it.each([
    ['$1200.00', '1,200'],
    ['fifty-one', '51.0'],
    ['0.75', '3/4'],
    ['6/8', '3/4'],
    ['0.667', '2/3'],
    ['2/3', '0.6666667'],
    ['0.3', '0.30000000000000004'],
    ['25%', '25'],
    ['25%', '0.25'],
    ['1/4', '25%'],
    ['7', '7 metres'],
    ['7', '3 + 4 = 7\n#### 7'],
    ['7', ['6', '7']],
  ])('takes %j for %j', async (reply, target) => {
    expect(await score(reply, target)).toMatchObject({ value: 1, correct: true });
  });

  it.each([
    ['-18', '18'],
    ['180', '18'],
    ['18.001', '18'],
    ['0.7', '2/3'],
    ['0.666', '2/3'],
    ['0.25', '25'],
    ['0.25%', '25%'],
    ['100000000000001', '100000000000000'],
    ['18 - 2 = 16', '18'],
    ['225. The answer is 18+2\\pi', '225'],
    ['Let me see.\n225. So it is 18+2\\pi', '225'],
    ['No idea.', '0'],
  ])('refuses %j for %j', async (reply, target) => {
    expect(await score(reply, target)).toMatchObject({ value: 0, correct: false });
  });

  it.each(['Paris', '', '3, 4', '2\\sqrt{x}'])('objects to the target %j', async (target) => {
    expect(await numberScorer.validateItem({ id: '1', input: '', target })).toMatch(
      /not one number/,
    );
  });

  it('keeps earlier turns in the prompt', () => {
    const history = [{ role: 'system', content: 'Be brief.' }];
    const messages = numberScorer.prompt({ id: '1', input: '2 + 2?', target: '4', history }, []);
    expect(messages).toEqual([
      ...history,
      { role: 'user', content: expect.stringContaining('2 + 2?') },
    ]);
  });
});

it('takes a power for its value, unless the question asked for that power', async () => {
  expect((await score('The answer is 2^3', '8', 'Double 4.')).correct).toBe(true);
  expect((await score('The answer is 2^3', '8', 'What is 2^3?')).correct).toBe(false);
  expect((await score('8 is the value of 2^3.', '8', 'What is 2^3?')).correct).toBe(true);
});

describeWithData('the number scorer on GSM8K', (path) => {
  async function agreement(edit) {
    const lines = readFileSync(path('gsm8k/example_model_solutions.jsonl'), 'utf8')
      .trim()
      .split('\n');
    const verdicts = [];
    for (const line of lines) {
      const { question, ground_truth: truth, ...attempts } = JSON.parse(line);
      for (const attempt of Object.values(attempts)) {
        const { correct } = await score(
          edit(attempt.solution),
          truth.split('A: ').at(-1),
          question,
        );
        verdicts.push(correct === attempt.is_correct);
      }
    }
    expect(verdicts).toHaveLength(5276);
    return verdicts.filter(Boolean).length;
  }

  it('agrees with 99.5% of the published labels', async ({ annotate }) => {
    const agreed = await agreement((solution) => solution);
    await annotate(`${agreed} of 5276`);
    expect(agreed / 5276).toBeGreaterThanOrEqual(0.995);
  });

  it('agrees with 98% when the closing "A:" line is taken away', async ({ annotate }) => {
    const agreed = await agreement((solution) => solution.replace(/\nA:.*$/, ''));
    await annotate(`${agreed} of 5276`);
    expect(agreed / 5276).toBeGreaterThanOrEqual(0.98);
  });
});
