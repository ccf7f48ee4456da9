import type { MlcBuild } from '../../external/webllm/builds.ts';
import type { Precision } from '../../model.ts';
import type { ModelSpec } from '../../spec.ts';
import { BYTES_PER_WEIGHT, type Quantisation } from '../../weights/quantise.ts';

/** How far a variant has been tried, most first. Of a `family`, tests run tiny checkpoints. */
export type Evidence = 'matched' | 'run' | 'family' | 'none';

/** One way to run a model: an engine, a processor and a precision, with what that takes. */
export interface Variant {
  spec: ModelSpec;
  /** Our own engine runs the first two. */
  source: 'gguf' | 'checkpoint' | 'export' | 'webllm';
  /** A GGUF file's spec leaves this out, since its tag decides. */
  precision: Precision;
  downloadBytes: number;
  storedBytes: number;
  memoryBytes: number;
  /** The embedding table, which a GPU must take as one buffer. 0 where our kernels split it. */
  tableBytes: number;
  evidence: Evidence;
}

/** What a model comes as. */
export interface Sources {
  /** A repository with a Q4_K_M file, and that file's size. */
  gguf?: [repository: string, bytes: number];
  /** A 16-bit checkpoint, the size of its download, and the precisions to offer, best first. */
  checkpoint?: [id: string, bytes: number, precisions: ('f32' | Quantisation)[]];
  /** A ready ONNX export, for a GPU. */
  export?: [id: string, bytes: Partial<Record<Precision, number>>];
  /** The 16-bit KV cache's bytes for one token. */
  cache?: number;
  /** The vocabulary times the hidden size. */
  table?: number;
  /** At best, on our own engine. */
  evidence?: Evidence;
}

// Our engine's tokenizer, activations and runtime.
const RUNTIME_BYTES = 0.4e9;
// The cache grows as it is used, and this is a long chat.
const CHAT_TOKENS = 4096;
// That of a usual model of a few billion parameters.
const USUAL_CACHE_BYTES = 100_000;

/** What our engine takes with these weights. `cache` is the KV cache's bytes for one token. */
export function memoryFor(weightBytes: number, cache = USUAL_CACHE_BYTES): number {
  return weightBytes + CHAT_TOKENS * cache + RUNTIME_BYTES;
}

/** While an export starts, the library, ONNX Runtime's heap and its session each hold the file. */
export function memoryForExport(bytes: number, cache?: number): number {
  return Math.max(3 * bytes + RUNTIME_BYTES, memoryFor(bytes, cache));
}

/** The preferred one first: our own engine, a GPU, and the smallest download. */
export function variantsOf(sources: Sources, parameters: number, builds: MlcBuild[]): Variant[] {
  return [
    ...ownVariants(sources, parameters, 'webgpu'),
    ...ownVariants(sources, parameters, 'wasm'),
    ...foreignVariants(sources, builds),
  ];
}

function ownVariants(
  { gguf, checkpoint, cache = USUAL_CACHE_BYTES, evidence = 'family' }: Sources,
  parameters: number,
  device: ModelSpec['device'],
): Variant[] {
  function variant(
    source: Variant['source'],
    id: string,
    precision: Precision,
    [downloadBytes, storedBytes]: number[],
  ): Variant {
    const isExact = precision === 'f32';
    return {
      spec: { id, revision: 'main', device, precision: source === 'gguf' ? null : precision },
      source,
      precision,
      downloadBytes,
      storedBytes,
      memoryBytes: memoryFor(storedBytes, isExact ? 2 * cache : cache),
      tableBytes: 0,
      evidence: evidence === 'matched' && !isExact ? 'run' : evidence,
    };
  }
  const variants = gguf ? [variant('gguf', `${gguf[0]}:Q4_K_M`, 'q4', [gguf[1], gguf[1]])] : [];
  if (!checkpoint) return variants;
  const [id, bytes, precisions] = checkpoint;
  for (const precision of precisions) {
    const stored = precision === 'f32' ? bytes : parameters * BYTES_PER_WEIGHT[precision];
    variants.push(variant('checkpoint', id, precision, [bytes, stored]));
  }
  return variants;
}

function foreignVariants(
  { export: onnx, cache, table = 0 }: Sources,
  builds: MlcBuild[],
): Variant[] {
  const common = (
    id: string,
    precision: Precision,
    bytes: number,
  ): Omit<Variant, 'source' | 'memoryBytes' | 'tableBytes'> => ({
    spec: { id, revision: 'main', device: 'webgpu', precision },
    precision,
    downloadBytes: bytes,
    storedBytes: bytes,
    evidence: 'none',
  });
  const floatBytes = (precision: string): number => (precision.endsWith('f16') ? 2 : 4);
  // Exports leave the table unquantised, and WebLLM's builds do not.
  return [
    ...Object.entries(onnx?.[1] ?? {}).map(([precision, bytes]): Variant => ({
      ...common(onnx![0], precision as Precision, bytes),
      source: 'export',
      memoryBytes: memoryForExport(bytes, cache),
      tableBytes: table * floatBytes(precision),
    })),
    ...builds.map(({ id, precision, downloadBytes, vramBytes }): Variant => ({
      ...common(id, precision, downloadBytes),
      source: 'webllm',
      memoryBytes: vramBytes,
      tableBytes: table * (precision.startsWith('q4') ? 0.5 : floatBytes(precision)),
    })),
  ];
}
