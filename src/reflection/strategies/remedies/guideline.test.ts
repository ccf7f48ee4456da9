import { expect, it } from 'vitest';
import { answerOf } from '../../trace.ts';
import { holdToGuideline } from './guideline.ts';
import { drafted } from './testing/drafted.ts';

it('asks nothing where there is no guideline', async () => {
  const { session, draft, model } = await drafted('Hi', ['Go away.']);
  expect(await holdToGuideline(session, draft, draft)).toBeNull();
  expect(model.prompts).toHaveLength(1);
});

it.each([
  [['Yes, it is polite.'], undefined, 'follows'],
  [['No problems here.'], undefined, 'no clear verdict'],
  [['**No**, it is rude.', 'Hello.'], 'Hello.', 'revised it'],
  [['No.', 'Go away.'], undefined, 'nothing new'],
  [['No.', { text: 'Hel', finishReason: 'token-limit' }], undefined, 'cut off'],
])('acts on %j, and accepts nothing itself', async (script, revised, ending) => {
  const { session, draft, trace } = await drafted('Hi', ['Go away.', ...script], {
    guideline: 'Be polite.',
  });
  const result = await holdToGuideline(session, draft, draft);
  expect(result?.revision?.text).toBe(revised);
  expect(result?.ending).toContain(ending);
  expect(answerOf(trace)).toBe('Go away.');
});
