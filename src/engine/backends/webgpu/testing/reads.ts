import { sum } from 'simple-statistics';
import { cacheBytesPerToken, type BackendPlan, type PassRow } from '../../backend.ts';
import { loadPasses } from '../backend.ts';
import { Gpu, type Kernel } from '../device.ts';
import type { Passes } from '../passes.ts';
import type { Dispatch } from '../steps.ts';
import type { Tiles } from '../tiles.ts';
import { seededRow } from '../tuner.ts';

/** Memory is fetched in pieces of this size. */
const SECTOR_BYTES = 32;
const WATCHED = /var<storage, read> (weights|cache): array<(\w+)>/;

export interface Reads {
  /** The bytes that a token reads, over those of the weights and of the cache in use. */
  perToken: number;
  /** How many times a chunk reads its weights. */
  perChunk: number;
}

/** Counts a token after `length` others, and a chunk of that length on the first `products` products. */
export async function countReads(
  device: GPUDevice,
  plan: BackendPlan,
  tiles: Tiles,
  { length, products }: { length: number; products: number },
): Promise<Reads> {
  const gpu = new CountingGpu(device);
  const passes = await loadPasses(gpu, plan);
  const { dispatches, weightBytes } = passes;
  const token = await gpu.bytesRead(passes, dispatches, seededRow(passes, length, 1, 1), tiles);
  const first = dispatches.filter((each) => each.weightBytes).slice(0, products);
  const chunk = await gpu.bytesRead(passes, first, seededRow(passes, 0, length, 1), tiles);
  gpu.dispose();
  return {
    perToken: token / (weightBytes + (length + 1) * cacheBytesPerToken(plan)),
    perChunk: chunk / sum(first.map((each) => each.weightBytes!)),
  };
}

/**
 * Rewrites each shader so that it counts the sectors of weights and of the KV cache that it reads.
 * A sector counts once for each workgroup that touches it, as if no cache served two of them.
 */
class CountingGpu extends Gpu {
  private readonly counting = new Map<string, Promise<Kernel>>();
  private largest = 0;
  /** A count, and then a word for each sector, with a bit for each workgroup that has read it. */
  private marks?: GPUBuffer;

  override buffer(bytes: number, usage?: number): GPUBuffer {
    this.largest = Math.max(this.largest, bytes);
    return super.buffer(bytes, usage);
  }

  override async kernel(wgsl: string): Promise<Kernel> {
    if (!this.counting.has(wgsl)) this.counting.set(wgsl, this.instrument(wgsl));
    return this.counting.get(wgsl)!;
  }

  /** The bytes that some of a pass's dispatches read. */
  async bytesRead(
    passes: Passes,
    dispatches: Dispatch[],
    row: PassRow,
    tiles: Tiles,
  ): Promise<number> {
    const marks = (this.marks ??= this.buffer(64 + (4 * this.largest) / SECTOR_BYTES));
    const size = passes.sizeOf([row]);
    let sectors = 0;
    passes.upload([row]);
    for (const step of await passes.compiler.compile(dispatches, size, tiles)) {
      const bytes = await this.checked(() => {
        this.submit((encoder) => encoder.clearBuffer(marks));
        return passes.run([step], size, [{ buffer: marks, bytes: 4 }]);
      });
      sectors += new Uint32Array(bytes)[0];
    }
    return sectors * SECTOR_BYTES;
  }

  private async instrument(wgsl: string): Promise<Kernel> {
    const [, name, type] = WATCHED.exec(wgsl) ?? [];
    if (!name) return super.kernel(wgsl);
    const bytes = type === 'Quad' && wgsl.includes('alias Quad = vec2u') ? 8 : 16;
    // Workgroups that may share a sector get different bits.
    const reader = 'reader = 1u << ((group.x + 16 * group.y + group.z) % 32);';
    const counted = wgsl
      .replace(RegExp(`\\b${name}\\[([^\\]]*)\\]`, 'g'), `${name}[touch($1)]`)
      .replace(/fn main\(@builtin\(workgroup_id\) group.*\{/, `$& ${reader}`);
    const kernel = await super.kernel(/* wgsl */ `${counted}
var<storage, read_write> marks: array<atomic<u32>>;
var<private> reader = 1u;

fn touch(at: u32) -> u32 {
  let earlier = atomicOr(&marks[1 + at / ${SECTOR_BYTES / bytes}], reader);
  if ((earlier & reader) == 0) { atomicAdd(&marks[0], 1); }
  return at;
}`);
    return { ...kernel, bind: (buffers) => kernel.bind({ ...buffers, marks: this.marks }) };
  }
}
