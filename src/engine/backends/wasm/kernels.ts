import * as binaries from './binaries.js';

/** In the order of assembly/index.ts. */
export const KERNELS = [
  'pack',
  'multiply',
  'writeKv',
  'attend',
  'embed',
  'rmsNorm',
  'rope',
  'silu',
  'gelu',
  'add',
  'lora',
  'select',
  'quantise',
] as const;
export type Kernel = (typeof KERNELS)[number];

/** The exports of assembly/index.ts. Addresses are in bytes. */
export interface Kernels {
  HEAP: WebAssembly.Global;
  ABSURD_SCALE: WebAssembly.Global;
  TOKEN_STRIDE: WebAssembly.Global;
  join(scratch: number, threads: number): void;
  help(): void;
  fail(): void;
  run(kernel: number, job: number, tasks: number, rows: number): number;
  hasDotInstruction(): number;
  panelBytes(ggmlType: number, inputs: number): number;
  likeliest(logits: number, length: number, count: number, ids: number): number;
  moments(logits: number, length: number, peak: number, sums: number): void;
}

/** All that a thread needs to take part. */
export interface ThreadInit {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  scratch: number;
  threads: number;
}

export interface Threads {
  count: number;
  /** Starts a thread that calls `helpForever`, and returns what ends it. */
  start(init: ThreadInit): () => void;
}

export function compile(build: keyof typeof binaries): WebAssembly.Module {
  return new WebAssembly.Module(
    Uint8Array.from(atob(binaries[build]), (byte) => byte.charCodeAt(0)),
  );
}

/**
 * `dot` sums in 32 bits, which Arm and the newer x64 processors do in one instruction. `relaxed`
 * sums in 16, which is quicker on the rest. `plain` is for a browser without relaxed SIMD.
 */
export function bestKernels({ trustsDot = true } = {}): WebAssembly.Module {
  let relaxed: WebAssembly.Module;
  try {
    relaxed = compile('relaxed');
  } catch {
    return compile('plain');
  }
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
  return trustsDot && instantiate(relaxed, memory).hasDotInstruction() ? compile('dot') : relaxed;
}

export function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory): Kernels {
  return new WebAssembly.Instance(module, { env: { memory } }).exports as unknown as Kernels;
}
