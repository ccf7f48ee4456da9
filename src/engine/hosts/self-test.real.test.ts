import { expect, it } from 'vitest';
import { loadLocalModel } from './node/host.ts';
import { knownAnswerOf, selfTest } from './self-test.ts';

// At f32 it is held to its reference values, and at q8 it has to repeat the passage.
it.each(['f32', 'q8'])('passes the smallest real model at %s', async (precision) => {
  const model = await loadLocalModel('HuggingFaceTB/SmolLM2-135M-Instruct', { precision });
  expect(knownAnswerOf(model.info) !== null).toBe(precision === 'f32');
  await selfTest(model);
});
