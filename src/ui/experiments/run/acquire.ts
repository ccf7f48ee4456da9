import { specKey, type ModelSpec, type ProgressListener } from '../../../engine/spec.ts';
import { Fault } from '../../../engine/fault.ts';
import type { LanguageModel } from '../../../engine/model.ts';
import { pool } from '../../models/shared-pool.ts';
import { critic, generator, type ModelSlot } from '../../models/slots.svelte.ts';

/** The chat's slot that holds this model, or is loading it. */
export function chatSlotWith(spec: ModelSpec): ModelSlot | undefined {
  return [generator, critic].find(
    ({ state }) => state.spec && specKey(state.spec) === specKey(spec),
  );
}

/** Chat and a run share the load of a model that both want, and neither cancels it for the other. */
export async function acquire(
  spec: ModelSpec,
  onProgress: ProgressListener,
  pause: AbortSignal,
): Promise<LanguageModel> {
  for (;;) {
    pause.throwIfAborted();
    const download = new AbortController();
    try {
      return await new Promise((resolve, reject) => {
        pause.addEventListener('abort', () => {
          if (!chatSlotWith(spec)) download.abort();
          reject(pause.reason);
        });
        pool.acquire(spec, { onProgress, signal: download.signal }).then(resolve, reject);
      });
    } catch (error) {
      if (!(error instanceof Fault && error.code === 'cancelled')) throw error;
    }
  }
}
