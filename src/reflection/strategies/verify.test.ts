import { expect, it } from 'vitest';
import { runStrategy } from '../testing/run-strategy.ts';
import { versionsOf } from '../trace.ts';

const verify = (script, request = {}) => runStrategy('verify', script, request);

it('leaves a sound draft alone, however doubtful', async () => {
  const { kinds, kind } = await verify([{ text: '4 + 5 = 9', bits: 9 }]);
  expect([kinds, kind]).toEqual(['draft check', 'unreflected']);
});

it('repairs each wrong sum in turn, and lets the model go on from there', async () => {
  const script = ['17 + 26 = 42 pens. So 42.', 'pens. 43 * 2 = 88. So 88.', 'So 86.'];
  const { kind, reason, answer, prompts } = await verify(script);
  expect(prompts[1]).toMatch(/\[assistant\]17 \+ 26 = 43 $/);
  expect([answer, kind]).toEqual(['17 + 26 = 43 pens. 43 * 2 = 86. So 86.', 'repaired']);
  expect(reason).toMatch(/17 \+ 26 is 43, not 42/);
});

it('gives up on a model that never stops getting sums wrong, and says so', async () => {
  const { trace, reason } = await verify(() => ' 1 + 1 = 3.');
  expect(versionsOf(trace)).toHaveLength(5);
  expect(reason).toMatch(/One fault remains/);
});

it('keeps a whole answer where its repair never ends', async () => {
  const draft = '17 + 26 = 42 pens.';
  const { answer, reason } = await verify([draft, { text: 'and so', finishReason: 'token-limit' }]);
  expect([answer, reason]).toEqual([draft, 'One fault remains: 17 + 26 is 43, not 42.']);
});

it('finishes an answer that was cut off', async () => {
  const { answer } = await verify([
    { text: 'It is nine, I', finishReason: 'token-limit' },
    ' think.',
  ]);
  expect(answer).toBe('It is nine, I think.');
});

it('restarts a loop where it began to repeat', async () => {
  const line = 'The cat sat down on the mat again today. ';
  const { answer } = await verify([{ text: line.repeat(8), finishReason: 'loop' }, 'It slept.']);
  expect(answer).toMatch(/^The cat sat down on the mat again today\.\s?It slept\.$/);
});

it('has broken code written again, and takes no apology for a repair', async () => {
  const [broken, sound] = ['```json\n{"a": 1,, "b"}\n```', '```json\n{"a": 1}\n```'];
  expect((await verify([broken, sound])).answer).toBe(sound);
  const sorry = await verify([broken, 'Sorry about that.']);
  expect([sorry.answer, sorry.kind]).toEqual([broken, 'kept']);
});

it('repairs a broken instruction', async () => {
  const { answer } = await verify(['Good Day.'], {
    question: 'Greet me in lowercase letters only.',
  });
  expect(answer).toBe('good day.');
});
