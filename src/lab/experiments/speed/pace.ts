import { spreadOf, type Spread } from './interleave.ts';
import type { Measuring } from './measure.ts';
import { storyOf } from './prompts.ts';
import { stoppable, timeFromCold, type Timing } from './timing.ts';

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
  const timings: Timing[] = [];
  while (timings.length <= rounds) {
    onProgress?.(timings.length / (rounds + 1));
    timings.push(await timeFromCold(model, prompt, size.tokens));
  }
  return paceOf(timings.slice(1));
}

export function paceOf(timings: Timing[]): Pace {
  return {
    prefill: spreadOf(timings.map(({ prefillMs }) => 1000 / prefillMs)),
    decode: spreadOf(timings.map(({ decodeMs }) => 1000 / decodeMs)),
    promptTokens: timings[0].read,
  };
}
