/// <reference types="vite/client" />
import { Wllama } from '@wllama/wllama';
import binary from '@wllama/wllama/esm/wasm/wllama.wasm?url';
import { version } from '@wllama/wllama/package.json';
import type { Rival } from '../../../src/lab/speed/row.ts';
import { wasmThreads } from '../../../src/models/device.ts';
import type { Device } from '../../../src/engine/model.ts';

/** wllama with its own defaults, but for our thread count and our processor. */
export async function loadPeer(gguf: string, device: Device, signal: AbortSignal): Promise<Rival> {
  const wllama = new Wllama(
    { default: new URL(binary, location.href).href },
    { suppressNativeLog: true },
  );
  // Its fallback build would come from a CDN.
  wllama.setCompat(null);
  await wllama.loadModel([await (await fetch(gguf)).blob()], {
    n_threads: wasmThreads(),
    ...(device === 'wasm' && { n_gpu_layers: 0 }),
  });
  signal.addEventListener('abort', () => void wllama.exit());
  return {
    name: `wllama ${version} at Q8_0 on ${wllama.getNumThreads()} threads`,
    hasOurWeights: false,
    async write({ text, ids }, tokens) {
      const { choices, timings } = await wllama.createCompletion({
        prompt: text,
        max_tokens: tokens,
        temperature: 0,
        ignore_eos: true,
      });
      const { cache_n: cached, prompt_n: read, predicted_n: written, predicted_ms: ms } = timings!;
      if (cached + read !== ids.length || written !== tokens) {
        throw new Error(
          `wllama wrote ${written} tokens after ${cached + read}, not ${tokens} after ${ids.length}.`,
        );
      }
      // llama.cpp's own clock, which starts at the first token.
      return { msPerToken: ms / (written - 1), output: choices[0].text };
    },
  };
}
