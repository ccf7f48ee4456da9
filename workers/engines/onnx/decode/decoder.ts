import { Tensor } from '@huggingface/transformers';
import type { InferenceSession, Tensor as OrtTensor } from 'onnxruntime-web';

export type { InferenceSession, OrtTensor };

/** The tokens whose keys and values are computed. Only the decoder changes it. */
export interface Sequence {
  readonly ids: number[];
}

export interface DecoderLimits {
  /** The most rows in one pass. */
  rows: number;
  /** The most tokens in one prefill pass, which bounds how long Stop takes. */
  chunk: number;
  /** Bytes for the keys and values of one batch, and as many again for the prefix cache. */
  cacheBytes: number;
}

/** Drives one ONNX session, and owns its KV cache. */
export interface Decoder<S extends Sequence = Sequence> {
  readonly limits: DecoderLimits;
  readonly bytesPerToken: number;
  /** A sequence that holds the longest start of `ids` that the cache has. */
  open(ids: number[]): Promise<S>;
  /**
   * Appends tokens, and returns each row's logits at its last `keep` positions. A pass is either
   * one row with any number of tokens, or several rows with one each.
   */
  forward(rows: S[], ids: number[][], keep: number): Promise<Float32Array[][]>;
  /** Leaves the sequence to the prefix cache. */
  close(sequence: S): void;
}

/** A tensor of the class that the runtime in use expects, which differs between web and Node. */
export function tensor(
  type: OrtTensor.Type,
  data: OrtTensor.DataType,
  dims: readonly number[],
): OrtTensor {
  const wrapped = new Tensor(type as 'float32', data as Float32Array, [...dims]);
  return wrapped.ort_tensor as OrtTensor;
}

export function int64(values: number[], dims: number[]): OrtTensor {
  return tensor('int64', BigInt64Array.from(values, BigInt), dims);
}

export function range(start: number, count: number): number[] {
  return Array.from({ length: count }, (_, index) => start + index);
}

/** Equal views of one array. */
export function split(values: Float32Array, parts: number): Float32Array[] {
  const length = values.length / parts;
  return range(0, parts).map((part) => values.subarray(part * length, (part + 1) * length));
}

export function pastNames(session: InferenceSession): string[] {
  return session.inputNames.filter((name) => /^past_key_values\.\d+\.(?:key|value)$/.test(name));
}
