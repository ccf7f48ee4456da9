import { expect, test } from 'vitest';
import { runStrategy } from './testing/run-strategy.ts';

const question = 'What is 3 times 4, plus 5?';
const WRONG = '3 * 4 = 13. Then add five to that, which makes 18.';

test('a draft is stopped after a wrong sum, and the repair goes on from there', async () => {
  const { trace, answer } = await runStrategy('auto', [WRONG, ' So it is 17.'], { question });
  expect(trace.stages[0]).toMatchObject({ text: '3 * 4 = 13.', endReason: 'condition' });
  expect(answer).toBe('3 * 4 = 12. So it is 17.');
});

test('a draft is stopped once it loops', async () => {
  const looping = 'It is good to count them again. '.repeat(12);
  const { trace } = await runStrategy('auto', [looping, 'It is 17.'], { question });
  expect(trace.stages[0].endReason).toBe('condition');
  expect(trace.stages[0].text.length).toBeLessThan(looping.length / 2);
  expect(trace.outcome.kind).toBe('repaired');
});

test.each([
  ['a decimal that is not finished', 'auto', '7 / 2 = 3.5. That is all.', {}],
  ['a wrong sum that ends the draft', 'auto', '3 * 4 = 13.', {}],
  ['the plain model', 'none', WRONG, {}],
  ['an experiment', 'auto', WRONG, { isLimitFixed: true }],
])('nothing is stopped for %s', async (_, strategy, draft, request) => {
  const settings = { threshold: 20 };
  const { trace } = await runStrategy(strategy, [draft, '.'], { question, settings, ...request });
  expect(trace.stages[0]).toMatchObject({ text: draft, endReason: 'end' });
});
