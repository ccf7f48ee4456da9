import { sha256 } from '@noble/hashes/sha2.js';
import { badInput } from '../fault.ts';
import type { GenerateRequest } from '../model.ts';
import type { Decoder, SequenceInputs } from './decoder.ts';

/**
 * Checks what a request has beside its ids. An embedding gets a negative id that is made from its
 * values, so the prefix cache tells two pictures apart just as it does two texts.
 */
export function sequenceOf(
  prompt: number[],
  { embeddings = [], taps, adapter }: Pick<GenerateRequest, 'embeddings' | 'taps' | 'adapter'>,
  takes: Decoder['takes'],
): { ids: number[]; inputs: SequenceInputs } {
  if (!takes) {
    if (!taps && embeddings.length === 0) return { ids: prompt, inputs: {} };
    throw badInput(
      'This engine has neither hidden states nor embeddings as input. Load the model from its checkpoint or a GGUF file.',
    );
  }
  const { layers, hidden } = takes;
  if (taps?.some((layer) => !isIndex(layer, layers))) {
    throw badInput(`This model has the layers 0 to ${layers - 1}. Tap among those.`);
  }
  if (adapter === false && takes.adapter === 'fixed') {
    throw badInput(
      'This adapter replaces whole tensors of its base, and cannot be switched off. Load the base by itself.',
    );
  }
  const ids = [...prompt];
  const rows = new Map<number, Float32Array>();
  for (const { at, values } of embeddings) {
    const count = values.length / hidden;
    if (!isIndex(at, ids.length) || !isIndex(count, ids.length - at + 1)) {
      throw badInput(
        `Embeddings must be whole rows of ${hidden} values, and each needs a token of the prompt to stand in for.`,
      );
    }
    for (let index = 0; index < count; index++) {
      const row = values.slice(index * hidden, (index + 1) * hidden);
      const digest = new DataView(sha256(new Uint8Array(row.buffer)).buffer);
      rows.set((ids[at + index] = -1 - Number(digest.getBigUint64(0) >> 12n)), row);
    }
  }
  const isOn = takes.adapter !== 'none' && adapter !== false;
  return { ids, inputs: { embeddings: rows, taps, adapter: isOn } };
}

function isIndex(value: number, length: number): boolean {
  return Number.isInteger(value) && value >= 0 && value < length;
}
