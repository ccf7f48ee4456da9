// wllama is llama.cpp's server in WebAssembly, so both take this request and give these timings.
import type { Timing } from '../../../src/lab/experiments/speed/timing.ts';

export type ServerTimings = Record<`${'prompt' | 'predicted'}_${'n' | 'ms'}`, number>;

interface Completion {
  prompt: string;
  max_tokens: number;
  temperature: number;
  ignore_eos: boolean;
  cache_prompt: boolean;
}

export function completionOf(prompt: string, tokens: number): Completion {
  return { prompt, max_tokens: tokens, temperature: 0, ignore_eos: true, cache_prompt: false };
}

/** By llama.cpp's own clock, which leaves out the way there and back, and turns at the first token. */
export function timingOf(timings: ServerTimings, text: string): Timing {
  const { prompt_n: read, predicted_n: written } = timings;
  const [prefillMs, decodeMs] = [timings.prompt_ms / read, timings.predicted_ms / (written - 1)];
  return { read, written, prefillMs, decodeMs, text };
}
