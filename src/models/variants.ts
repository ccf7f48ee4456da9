import type { Precision } from '../engine/model.ts';
import type { MlcBuild } from '../engine/external/webllm/builds.ts';
import type { ModelSpec } from '../engine/spec.ts';

/** How far a variant has been tried, most first. */
export type Evidence = 'matched' | 'compared' | 'software-gpu' | 'browser' | 'none';

/** One way to run a model: an engine, a processor and a precision, with what that takes. */
export interface Variant {
  spec: ModelSpec;
  downloadBytes: number;
  /** What it takes up once it is installed. */
  storedBytes: number;
  /** A checkpoint lies beside its conversion until that is whole. */
  installingBytes: number;
  memoryBytes: number;
  /** The embedding table, which a GPU must take as one buffer. 0 where our kernels split it. */
  tableBytes: number;
  /** Roughly, on two threads; null on a GPU. */
  tokensPerSecond: number | null;
  evidence: Evidence;
}

interface Shape {
  parameters: number;
  /** The weights in the embedding table. */
  table: number;
}

// Our engine's cache and runtime, for a chat of a few thousand tokens.
export const WORKING_BYTES = 0.5e9;

const TOKENIZER_BYTES = 2.1e6;
// Exports leave the table unquantised, and WebLLM's builds do not.
const ONNX_TABLE_BYTES: Record<Precision, number> = { f32: 4, f16: 2, q8: 4, q4: 4, q4f16: 2 };
const MLC_TABLE_BYTES: Record<Precision, number> = { f32: 4, f16: 2, q8: 1, q4: 0.5, q4f16: 0.5 };

/** A 16-bit checkpoint that the device converts. */
export function converted(
  spec: ModelSpec & { precision: 'f32' | 'q8' },
  { parameters, table }: Shape,
  tried: Pick<Variant, 'evidence' | 'tokensPerSecond'>,
): Variant {
  const downloadBytes = 2 * parameters + TOKENIZER_BYTES;
  const isExact = spec.precision === 'f32';
  const storedBytes = isExact ? 4 * parameters : 1.125 * parameters + 4 * table;
  return {
    spec,
    downloadBytes,
    storedBytes,
    installingBytes: downloadBytes + storedBytes,
    // The kernels hold exact weights in the 16 bits that they came in.
    memoryBytes: (isExact ? 2 * parameters : storedBytes) + WORKING_BYTES,
    tableBytes: 0,
    ...tried,
  };
}

/** A ready ONNX export, for a GPU. */
export function exported(id: string, precision: Precision, bytes: number, shape: Shape): Variant {
  return {
    ...keptAsDownloaded(id, precision, bytes),
    memoryBytes: bytes + WORKING_BYTES,
    tableBytes: shape.table * ONNX_TABLE_BYTES[precision],
  };
}

export function built(
  { id, precision, downloadBytes, vramBytes }: MlcBuild,
  shape: Shape,
): Variant {
  return {
    ...keptAsDownloaded(id, precision, downloadBytes),
    memoryBytes: vramBytes,
    tableBytes: shape.table * MLC_TABLE_BYTES[precision],
  };
}

function keptAsDownloaded(
  id: string,
  precision: Precision,
  bytes: number,
): Omit<Variant, 'memoryBytes' | 'tableBytes'> {
  return {
    spec: { id, revision: 'main', device: 'webgpu', precision },
    downloadBytes: bytes,
    storedBytes: bytes,
    installingBytes: bytes,
    tokensPerSecond: null,
    evidence: 'none',
  };
}
