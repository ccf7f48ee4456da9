import { describe, expect, it } from 'vitest';
import { runStrategy } from '../testing/run-strategy.ts';

const run = (script, request) => runStrategy('backtrack', script, request);
const rivals = { S: { s: 0.5, Then: 0.3, Thus: 0.1 } };
const DOUBTFUL = { text: 'We count.\nSo it is 41.', bits: 4, rivals };

describe('backtrack', () => {
  it('turns another way at a wrong sum, and takes the version without it', async () => {
    const draft = { text: 'Take 123456 pens.\nSo 2 + 2 = 5.', bits: 1, rivals };
    const { answer, kind, reason } = await run([draft, { text: ' 2 + 2 = 4.', bits: 9 }]);
    expect([answer, kind]).toEqual(['Take 123456 pens.\nThen 2 + 2 = 4.', 'revised']);
    expect(reason).toMatch(/step 2, where a check.*fewer faults/);
  });

  it.each([
    [{ text: ' it is 42.', bits: 0 }, 'revised', /less doubt/],
    [{ text: ' it is 42.', bits: 6 }, 'kept', /not clearly surer/],
    [{ text: ' 2 + 2 = 5.', bits: 0 }, 'kept', /more faults/],
    [{ text: ' it is 4', finishReason: 'token-limit' }, 'kept', /no answer/],
  ])('weighs %j against a doubtful draft', async (revision, expected, why) => {
    const { answer, kind, reason } = await run([DOUBTFUL, revision]);
    expect([kind, answer === DOUBTFUL.text]).toEqual([expected, expected === 'kept']);
    expect(reason).toMatch(why);
  });

  it('takes a new turning each round, and samples once none is left', async () => {
    const again = { text: ' it is 41.', bits: 6 };
    const { trace, prompts } = await run([DOUBTFUL, again, again, again], {
      settings: { rounds: 3 },
    });
    expect(prompts.slice(1).map((prompt) => prompt.split('\n')[1])).toEqual(['Then', 'Thus', '']);
    expect(trace.stages.at(-1).sampling.temperature).toBeGreaterThan(0);
  });
});
