import { Fault } from '../../fault.ts';

const WASM_PAGE = 2 ** 16;
const CACHE_LINE = 64;
// Kernels may read a little past the end of what they are given.
const SLACK = 1024;

/** The kernels' memory. Nothing in it is freed or moved, and all starts as zeros. */
export class Heap {
  readonly memory: WebAssembly.Memory;
  private end = 0;

  /** A shared memory reserves its most at once, and a phone refuses to reserve all 4 GB. */
  constructor(mostBytes: number) {
    const maximum = Math.min(2 ** 16, Math.ceil(mostBytes / WASM_PAGE));
    this.memory = orOutOfMemory(
      () => new WebAssembly.Memory({ initial: 1, maximum, shared: true }),
    );
  }

  allocate(bytes: number): number {
    const address = this.end;
    const end = address + Math.ceil(bytes / CACHE_LINE) * CACHE_LINE;
    const lacking = end + SLACK - this.memory.buffer.byteLength;
    if (lacking > 0) orOutOfMemory(() => this.memory.grow(Math.ceil(lacking / WASM_PAGE)));
    this.end = end;
    return address;
  }

  /** A copy, padded with zeros to `length`. */
  hold(values: Float32Array, length = values.length): number {
    const address = this.allocate(4 * length);
    this.floats(address, length).set(values);
    return address;
  }

  floats(address: number, length: number): Float32Array {
    return new Float32Array(this.memory.buffer, address, length);
  }

  words(address: number, length: number): Uint32Array {
    return new Uint32Array(this.memory.buffer, address, length);
  }
}

function orOutOfMemory<T>(work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw new Fault(
      'engine-died',
      'The browser has no more memory for this model. Close other tabs, or choose a smaller model.',
      { cause },
    );
  }
}
