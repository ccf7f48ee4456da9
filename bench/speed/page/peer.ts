/// <reference types="vite/client" />
import { ModelManager, Wllama } from '@wllama/wllama';
import binary from '@wllama/wllama/esm/wasm/wllama.wasm?url';
import { version } from '@wllama/wllama/package.json';
import type { Timing } from '../../../src/lab/experiments/speed/timing.ts';
import { GGUF_PATH, RIVAL_WINDOW, THREADS } from '../plan.ts';
import { completionOf, timingOf } from '../runtimes/completion.ts';

const url = new URL(GGUF_PATH, location.href).href;

let wllama: Wllama;

/** wllama as an app would use it, from its own storage. */
export const peer = {
  version,

  async store(): Promise<void> {
    await new ModelManager().downloadModel(url);
  },

  async firstToken(prompt: string): Promise<void> {
    wllama = new Wllama(
      { default: new URL(binary, location.href).href },
      { suppressNativeLog: true },
    );
    // Its fallback build would come from a CDN.
    wllama.setCompat(null);
    await wllama.loadModelFromUrl(url, {
      n_threads: THREADS,
      n_gpu_layers: 0,
      n_ctx: RIVAL_WINDOW,
      // Its empty run would count against its time to load.
      warmup: false,
    });
    if (wllama.getNumThreads() !== THREADS) throw new Error('wllama could not start its threads.');
    await wllama.createCompletion(completionOf(prompt, 1));
  },

  async time(prompt: string, tokens: number): Promise<Timing> {
    const { timings, choices } = await wllama.createCompletion(completionOf(prompt, tokens));
    return timingOf(timings!, choices[0].text);
  },
};
