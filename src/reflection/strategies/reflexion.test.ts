import { expect, it } from 'vitest';
import { expandArms } from '../../lab/experiments/arms.ts';
import { runStrategy } from '../testing/run-strategy.ts';

const [WRONG, RIGHT] = ['So 2 + 2 = 5.', 'So 2 + 2 = 4.'];
const ADVICE = ' add with care. And then some';
const oracle = async (text) => text.includes('7');

it('writes a memory after a failed check, and tries again with it and without the draft', async () => {
  const { kind, answer, prompts, trace } = await runStrategy('reflexion', [WRONG, ADVICE, RIGHT]);
  expect([kind, answer]).toEqual(['revised', RIGHT]);
  const text = `${trace.findings[0].message} Next time, I will add with care.`;
  expect(trace.memory.learned).toEqual([{ question: 'How many of the 9?', text, cause: 'check' }]);
  expect(prompts[2]).toContain(text);
  expect(prompts[2]).not.toContain(WRONG);
});

it('learns nothing from a draft that passes', async () => {
  const { kind, trace } = await runStrategy('reflexion', [RIGHT]);
  expect([kind, trace.memory]).toEqual(['unreflected', undefined]);
});

it.each([['So 2 + 2 = 6.'], [''], [{ text: 'So', finishReason: 'token-limit' }]])(
  'keeps the draft against the retry %j',
  async (retry) => {
    const { kind, answer } = await runStrategy('reflexion', [WRONG, ADVICE, retry]);
    expect([kind, answer]).toEqual(['kept', WRONG]);
  },
);

it('goes on until the oracle is content, says that it had one, and is never given the target', async () => {
  const script = ['It is 3.', ' count.', 'It is 4.', ' recount.', 'It is 7.'];
  const { answer, reason, prompts } = await runStrategy('reflexion', script, {
    oracle,
    settings: { rounds: 4 },
  });
  expect([answer, prompts.length]).toEqual(['It is 7.', 5]);
  expect(prompts[4]).toMatch(/will count\..*will recount\./s);
  expect(prompts.join()).not.toContain('7');
  expect(reason).toContain('Oracle feedback');
  expect(expandArms(['reflexion']).map(({ id }) => id)).toEqual([
    'none',
    'reflexion (oracle feedback)',
  ]);
});

it('shows recalled memories to any strategy, while checks still read the question alone', async () => {
  const recalled = [
    { id: 'a', question: 'How many?', text: 'Use no commas.', cause: 'note', similarity: 0.8 },
  ];
  const { prompts, trace } = await runStrategy('auto', ['Well, nine.'], {
    memory: { recalled },
    settings: { threshold: 99 },
  });
  expect(prompts[0]).toContain('Use no commas.');
  expect([trace.memory.recalled, trace.findings]).toEqual([recalled, []]);
});
