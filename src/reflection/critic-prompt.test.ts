import { expect, it } from 'vitest';
import { BUILT_IN_WORDING, criticPromptChecksum, isBuiltIn } from './critic-prompt.ts';
import { runStrategy } from './testing/run-strategy.ts';

const SCRIPT = ['It is 4.', 'Wrong.', 'It is 5.'];
const judged = { settings: { feedback: 'judge' } };
const checksumsOf = ({ trace }) => trace.stages.map((stage) => stage.templateChecksum);

it('keeps the checksums that stored traces hold', async () => {
  expect(checksumsOf(await runStrategy('critique', SCRIPT)).slice(1)).toEqual([
    '1cf3a12a',
    '0655df90',
  ]);
  expect(checksumsOf(await runStrategy('rounds', SCRIPT, judged))[1]).toBe('f285d393');
});

it('puts edits and criteria before the critic, and marks the stages that read them', async () => {
  const criticPrompt = { critique: 'Be harsh.', criteria: { safety: '', facts: 'True?' } };
  const criteria = 'Criteria:\n- True?\n- Is it free of advice that could do harm?\n\n';
  const edited = await runStrategy('critique', SCRIPT, { criticPrompt });
  expect(edited.prompts[1]).toContain(`[user]${criteria}Be harsh.[assistant]`);
  expect(checksumsOf(edited)[1]).not.toBe('1cf3a12a');
  const { prompts } = await runStrategy('rounds', SCRIPT, { ...judged, criticPrompt });
  expect(prompts[1]).toContain(criteria + BUILT_IN_WORDING.verdict);
});

it('counts as changed only what changes the words', () => {
  expect(isBuiltIn({ ...BUILT_IN_WORDING, revise: ' ', criteria: {} })).toBe(true);
  const edits = [
    {},
    { revise: 'a' },
    { verdict: 'a' },
    { critique: 'a' },
    { criteria: { bias: '' } },
  ];
  expect(new Set(edits.map(criticPromptChecksum)).size).toBe(edits.length);
});
