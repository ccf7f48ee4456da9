import type { Buffers, Gpu } from './device.ts';
import { formatOf, layoutOf, pack, THREADS, type Layout, type Part } from './packing.ts';
import { embeddingShader, productShader, type Product } from './shaders/matrix.ts';
import { Step, type Variant } from './step.ts';

/** Tokens that share one reading of the weights, in a pass that has several. */
const TOKENS_PER_WORKGROUP = 8;

/** A matrix on the GPU, in as many shards as the device's limits call for. */
export interface HeldMatrix {
  layout: Layout;
  shards: { tiles: number; weights: GPUBuffer; shard: GPUBuffer }[];
}

export async function hold(gpu: Gpu, parts: Part[], outputs: number): Promise<HeldMatrix> {
  const { limits, queue } = gpu.device;
  const layout = layoutOf(formatOf(parts), outputs, parts[0].matrix.inputs);
  const words = pack(parts, layout);
  const tileWords = 4 * layout.tileVectors;
  const fitting = Math.max(1, Math.floor(gpu.mostBytes / (4 * tileWords)));
  const most = Math.min(fitting, limits.maxComputeWorkgroupsPerDimension);
  const shards: HeldMatrix['shards'] = [];
  for (let first = 0; first < layout.tiles; first += most) {
    const tiles = Math.min(most, layout.tiles - first);
    await gpu.checked(() => {
      const weights = gpu.upload(words.subarray(first * tileWords, (first + tiles) * tileWords));
      shards.push({ tiles, weights, shard: gpu.upload(Uint32Array.of(first, tiles)) });
      // Frees the copy that the upload makes, which would otherwise double the model's memory.
      return queue.onSubmittedWorkDone();
    });
  }
  return { layout, shards };
}

export async function productSteps(
  gpu: Gpu,
  { layout, shards }: HeldMatrix,
  product: Omit<Product, 'layout' | 'hasBias'>,
  buffers: Buffers,
): Promise<Step[]> {
  const sizes = [1, TOKENS_PER_WORKGROUP];
  const whole = { ...product, layout, hasBias: buffers.bias !== undefined };
  const kernels = await Promise.all(sizes.map((size) => gpu.kernel(productShader(whole, size))));
  return shards.map(({ tiles, ...own }) => {
    const variants = sizes.map((size, at): Variant => ({
      kernel: kernels[at],
      workgroups: (count) => [Math.ceil(count / size), tiles],
    }));
    return new Step(variants, { ...buffers, ...own });
  });
}

export async function embeddingSteps(
  gpu: Gpu,
  { layout, shards }: HeldMatrix,
  buffers: Buffers,
): Promise<Step[]> {
  const variant: Variant = {
    kernel: await gpu.kernel(embeddingShader(layout)),
    workgroups: (count) => [Math.ceil(layout.units / THREADS), count],
  };
  return shards.map(({ weights, shard }) => new Step([variant], { ...buffers, weights, shard }));
}
