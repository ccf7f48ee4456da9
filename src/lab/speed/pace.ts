import { spreadOf, type Spread } from './interleave.ts';
import type { Measuring } from './measure.ts';
import { storyOf } from './prompts.ts';
import { stoppable, timeDecoding } from './timing.ts';

/** Tokens a second. */
export interface Pace {
  prefill: Spread;
  decode: Spread;
  promptTokens: number;
}

/** The model's own speed from a cold cache, with token records, after one untimed round. */
export async function measurePace(measuring: Measuring): Promise<Pace> {
  const { size, rounds, signal, onProgress } = measuring;
  const model = stoppable(measuring.model, signal);
  const { ids: prompt } = await storyOf(model, size.context);
  const rates: Record<'prefill' | 'decode', number>[] = [];
  while (rates.length <= rounds) {
    onProgress?.(rates.length / (rounds + 1));
    await model.forget();
    const { firstMs, msPerToken } = await timeDecoding(model, { prompt, maxTokens: size.tokens });
    rates.push({ prefill: (1000 * prompt.length) / firstMs, decode: 1000 / msPerToken });
  }
  const timed = rates.slice(1);
  return {
    prefill: spreadOf(timed.map(({ prefill }) => prefill)),
    decode: spreadOf(timed.map(({ decode }) => decode)),
    promptTokens: prompt.length,
  };
}
