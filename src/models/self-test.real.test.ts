import { it } from 'vitest';
import { loadNativeModel } from '../../cli/native-model.ts';
import { selfTest } from './self-test.ts';

// At f32 it is held to its reference values, and at q8 it has to repeat the passage.
it.each(['f32', 'q8'])('passes the smallest real model at %s', async (precision) => {
  await selfTest(
    await loadNativeModel({ model: 'HuggingFaceTB/SmolLM2-135M-Instruct', precision }),
  );
});
