import type { ModelSpec } from '../../../models/spec.ts';
import { specFor } from '../../models/device.svelte.ts';

/** The catalogue holds only models for chat, but the paper is about those that came before. */
export function baseModel(): { spec: ModelSpec; summary: string } {
  return {
    spec: specFor({ id: 'HuggingFaceTB/SmolLM2-135M', revision: 'main' }),
    summary:
      'A base model, as in the paper: it only completes text, and was never taught to chat. About 270 MB to download.',
  };
}
