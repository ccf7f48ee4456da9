/** The exports of assembly/index.ts. Addresses are in bytes, and strides in values. */
export interface Kernels {
  HEAP: WebAssembly.Global;
  join(scores: number, threads: number): void;
  help(): void;
  multiply(
    weights: number,
    weightBytes: number,
    bias: number,
    inputs: number,
    groups: number,
    input: number,
    output: number,
    outputStride: number,
    tokens: number,
    finish: number,
  ): void;
  prepareAttention(
    heads: number,
    kvHeads: number,
    headSize: number,
    epsilon: number,
    cos: number,
    sin: number,
    places: number,
    projected: number,
    projectedStride: number,
    output: number,
    outputStride: number,
  ): void;
  attendLayer(layer: number, tokens: number, queryNorm: number, keyNorm: number): void;
  normalise(
    from: number,
    to: number,
    scale: number,
    width: number,
    padded: number,
    epsilon: number,
  ): void;
  likeliest(logits: number, length: number, count: number, ids: number): number;
  moments(logits: number, length: number, peak: number, sums: number): void;
}

/** What `multiply` does with its sums. */
export const FINISH = { store: 0, add: 1, gate: 2 };

/** All that a thread needs to take part. */
export interface Seat {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  scores: number;
  threads: number;
}

export function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory): Kernels {
  return new WebAssembly.Instance(module, { env: { memory } }).exports as unknown as Kernels;
}

/** Never returns: the thread ends with the worker that started it. */
export function helpForever({ module, memory, scores, threads }: Seat): never {
  const kernels = instantiate(module, memory);
  kernels.join(scores, threads);
  for (;;) kernels.help();
}
