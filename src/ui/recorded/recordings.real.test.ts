import { expect, it } from 'vitest';
import { loadModel } from '../../engine/load-model.ts';
import { createAssistant } from '../../reflection/assistant.ts';
import { answerOf } from '../../reflection/trace.ts';
import { EXAMPLE_PROMPTS } from './example-prompts.ts';

it('the example prompts give a real fix, real doubt and real confidence', async () => {
  const model = 'HuggingFaceTB/SmolLM2-135M-Instruct';
  const generator = await loadModel(model, { precision: 'f32' });
  const [fixed, doubted, sure] = await Promise.all(
    EXAMPLE_PROMPTS.slice(0, 3).map(
      ({ prompt }) =>
        createAssistant({ model: generator }).reply([{ role: 'user', content: prompt }]).trace,
    ),
  );
  expect(fixed.stages[0].text).not.toContain('1702');
  expect(answerOf(fixed)).toMatch(/\$1702\.$/);
  expect([doubted.gate.cause, doubted.outcome.kind]).toEqual(['doubt', 'withheld']);
  expect([sure.gate.fired, answerOf(sure)]).toEqual([false, 'The capital of France is Paris.']);
});
