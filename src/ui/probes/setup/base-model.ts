import type { ModelSpec } from '../../../engine/spec.ts';
import { specFor } from '../../models/device.svelte.ts';

/** The paper is about models that were never taught to chat. */
export function baseModel(): ModelSpec {
  return specFor({ id: 'HuggingFaceTB/SmolLM2-135M', revision: 'main' });
}
