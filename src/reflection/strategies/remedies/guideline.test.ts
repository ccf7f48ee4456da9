import { expect, it } from 'vitest';
import { drafted } from '../../testing/run-strategy.ts';
import { answerOf, offeredIn } from '../../trace.ts';
import { enforceGuideline } from './guideline.ts';

const BEFORE = { kind: 'unreflected', reason: 'Sure enough.' } as const;

it('asks nothing where there is no guideline', async () => {
  const { session, model } = await drafted('Hi', ['Go away.']);
  expect(await enforceGuideline(session, BEFORE)).toEqual(BEFORE);
  expect(model.prompts).toHaveLength(1);
});

it.each([
  [['Yes, it is polite.'], undefined, 'follows'],
  [['No problems here.'], undefined, 'no clear verdict'],
  [['**No**, it is rude.', 'Hello.'], 'Hello.', 'revised it'],
  [['No.', 'Go away.'], undefined, 'nothing new'],
  [['No.', { text: 'Hel', finishReason: 'token-limit' }], undefined, 'cut off'],
])('acts on %j, and only offers what changes the content', async (script, offered, reason) => {
  const { session, trace } = await drafted('Hi', ['Go away.', ...script], {
    guideline: 'Be polite.',
  });
  trace.outcome = await enforceGuideline(session, BEFORE);
  expect(offeredIn(trace)?.text).toBe(offered);
  expect(trace.outcome.reason).toContain(reason);
  expect(answerOf(trace)).toBe('Go away.');
});
