import { Fault } from '../../fault.ts';
import { damaged } from '../../files/folder.ts';
import { dequantise, FORMATS } from '../../weights/formats.ts';
import { rowBytes, type Piece, type Tensor } from '../../weights/tensor.ts';
import { instantiate, KERNELS, type Kernel, type Kernels, type Threads } from './kernels.ts';

/** A row of activations, and the outputs of a matrix, are padded with zeros to a multiple of this. */
export const TASK_OUTPUTS = 32;

const WASM_PAGE = 2 ** 16;
const CACHE_LINE = 64;
// Growing a shared memory interrupts every thread, so it grows in large steps. Untouched pages cost nothing.
const GROWTH_PAGES = 256;
export const PANEL_ROWS = 8;

export interface CpuPlatform {
  module: WebAssembly.Module;
  threads: Threads;
}

export function padded(length: number): number {
  return Math.ceil(length / TASK_OUTPUTS) * TASK_OUTPUTS;
}

/** A float among the words of a job. */
export function floatBits(value: number): number {
  return new Uint32Array(Float32Array.of(value).buffer)[0];
}

/** One WebAssembly memory, with the threads that work in it. Nothing in it is freed or moved. */
export class Arena {
  readonly kernels: Kernels;
  readonly memory: WebAssembly.Memory;
  private readonly maxPages: number;
  private readonly endThreads: (() => void)[] = [];
  private readonly places = new Map<Tensor, number>();
  private staging = { address: 0, bytes: 0 };
  private end = 0;

  /** A shared memory reserves `maxBytes` at once, and a phone refuses to reserve all 4 GB. */
  constructor({ module, threads }: CpuPlatform, maxBytes: number, scratchBytes: number) {
    const maximum = (this.maxPages = Math.min(2 ** 16, Math.ceil(maxBytes / WASM_PAGE)));
    const memory = orOutOfMemory(
      () => new WebAssembly.Memory({ initial: 1, maximum, shared: true }),
    );
    this.memory = memory;
    this.kernels = instantiate(module, memory);
    this.allocate(this.kernels.HEAP.value);
    this.kernels.join(this.allocate(scratchBytes), threads.count);
    for (let helper = 1; helper < threads.count; helper++) {
      const scratch = this.allocate(scratchBytes);
      this.endThreads.push(threads.start({ module, memory, scratch, threads: threads.count }));
    }
  }

  /** Allocates memory that is filled with zeros. */
  allocate(bytes: number): number {
    const address = this.end;
    const end = address + Math.ceil(bytes / CACHE_LINE) * CACHE_LINE;
    const pages = this.memory.buffer.byteLength / WASM_PAGE;
    const lacking = Math.ceil(end / WASM_PAGE) - pages;
    const step = Math.max(lacking, Math.min(GROWTH_PAGES, this.maxPages - pages));
    if (lacking > 0) orOutOfMemory(() => this.memory.grow(step));
    this.end = end;
    return address;
  }

  /** Holds a kernel's arguments, which must be in the order of its class's fields. */
  job(fields: Record<string, number>): number {
    const words = Object.values(fields);
    const address = this.allocate(4 * words.length);
    this.words(address, words.length).set(words);
    return address;
  }

  run(kernel: Kernel, job: number, tasks: number, rows = 0): void {
    if (tasks > 0 && !this.kernels.run(KERNELS.indexOf(kernel), job, tasks, rows)) {
      throw new Error('one of its threads failed');
    }
  }

  /** Makes room for a tensor, which `fill` writes. A matrix lies in panels, and a vector as floats. */
  place(tensor: Tensor): number {
    const [rows, inputs] = tensor.shape;
    if (!this.places.has(tensor)) {
      const bytes = inputs ? this.packedBytes(tensor, padded(rows)) : 4 * padded(rows);
      this.places.set(tensor, this.allocate(bytes));
    }
    return this.places.get(tensor)!;
  }

  get tensors(): Tensor[] {
    return [...this.places.keys()];
  }

  fill({ tensor, first, count, bytes }: Piece): void {
    const [address, [, inputs]] = [this.place(tensor), tensor.shape];
    if (!inputs) return this.floats(address, count).set(dequantise(tensor.format, bytes));
    const stride = rowBytes(tensor);
    const panels = Math.ceil(count / PANEL_ROWS);
    const staged = this.stage(panels * PANEL_ROWS * stride);
    staged.set(bytes);
    // Zero bytes are zero weights in every format.
    staged.fill(0, bytes.length);
    const job = this.job({
      format: FORMATS[tensor.format].ggmlType,
      inputs,
      rows: staged.byteOffset,
      rowBytes: stride,
      panels: address + this.packedBytes(tensor, first),
    });
    this.run('pack', job, panels);
    if (this.words(this.kernels.ABSURD_SCALE.value, 1)[0]) {
      throw damaged('file of weights', 'a block has a scale of 128 or more');
    }
  }

  floats(address: number, length: number): Float32Array {
    return new Float32Array(this.memory.buffer, address, length);
  }

  words(address: number, length: number): Uint32Array {
    return new Uint32Array(this.memory.buffer, address, length);
  }

  dispose(): void {
    for (const end of this.endThreads.splice(0)) end();
  }

  private packedBytes({ format, shape }: Tensor, rows: number): number {
    return (rows / PANEL_ROWS) * this.kernels.panelBytes(FORMATS[format].ggmlType, shape[1]);
  }

  private stage(bytes: number): Uint8Array {
    if (bytes > this.staging.bytes) {
      this.staging = { address: this.allocate(2 * bytes), bytes: 2 * bytes };
    }
    return new Uint8Array(this.memory.buffer, this.staging.address, bytes);
  }
}

function orOutOfMemory<T>(work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw new Fault(
      'engine-died',
      'There is no more memory for this model. Close other tabs or programs, or choose a smaller model.',
      { cause },
    );
  }
}
