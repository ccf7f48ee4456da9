import type { Value } from '../../architectures/ops.ts';
import type { Buffers, Gpu, Kernel, Params } from './device.ts';
import type { Tiles } from './tiles.ts';

/** The rows that share one reading of the weights, or a pass so long that it is cut into tiles. */
export type Width = 1 | 2 | 4 | 8 | 'tiled';

/** Past this many rows, a tile that is mostly empty still beats reading the weights again. */
export const MAX_UNTILED_ROWS = 16;
// A driver resets a GPU that spends seconds on one submit, as a slow one would on a chunk of a prompt.
const MAX_SUBMIT_PRODUCTS = 2 ** 32;

export interface PassSize extends Record<Value['rows'], number> {
  /** See `bundlesOf`. */
  bundles: number;
  /** The most positions that a token sees. */
  context: number;
}

/** A shader, and how many workgroups it takes for some number of rows. */
export interface Variant {
  shader: string;
  workgroups(count: number, size: PassSize): [x: number, y: number, z?: number];
}

/** One dispatch of a pass, before it is compiled. */
export interface Dispatch {
  /** Names it in a profile. */
  label: string;
  rows: Value['rows'];
  /** Returns null where a pass of this width does without it. */
  variant(width: Width, tiles: Tiles): Variant | null;
  buffers?: Buffers;
  params?: Params;
  /** The layer whose KV cache it binds. */
  cacheLayer?: number;
  /** It runs only when a row asks for this layer's hidden state. */
  tapLayer?: number;
  /** For the dispatches of a product: the bytes of weights that it multiplies by. */
  weightBytes?: number;
  /** About how many multiplications a row takes, when it has this many positions before it. */
  products?(context: number): number;
}

export function perRow(shader: string, groups: number): Variant {
  return { shader, workgroups: (count) => [Math.ceil(groups), count] };
}

export function widthOf(count: number): Width {
  if (count > MAX_UNTILED_ROWS) return 'tiled';
  return ([1, 2, 4] as const).find((width) => count <= width) ?? 8;
}

/** Compiles dispatches when a pass of their width first needs them. */
export class Compiler {
  private readonly gpu: Gpu;
  private readonly shared: Buffers;
  private readonly steps = new Map<Dispatch, Map<Kernel, Step>>();

  constructor(gpu: Gpu, shared: Buffers) {
    this.gpu = gpu;
    this.shared = shared;
  }

  async compile(dispatches: Dispatch[], size: PassSize, tiles: Tiles): Promise<Step[]> {
    const { gpu, steps } = this;
    const chosen = dispatches.flatMap((dispatch) => {
      const count = size[dispatch.rows];
      const variant = count > 0 && dispatch.variant(widthOf(count), tiles);
      return variant ? { dispatch, variant } : [];
    });
    const kernels = await Promise.all(chosen.map(({ variant }) => gpu.kernel(variant.shader)));
    return gpu.checked(() =>
      chosen.map(({ dispatch, variant }, at) => {
        const kernel = kernels[at];
        const known = steps.get(dispatch) ?? steps.set(dispatch, new Map()).get(dispatch)!;
        if (!known.has(kernel)) {
          const params = dispatch.params && gpu.upload(kernel.encode(dispatch.params));
          const buffers = { ...this.shared, ...dispatch.buffers, params };
          known.set(kernel, new Step(dispatch, variant.workgroups, kernel, buffers));
        }
        return known.get(kernel)!;
      }),
    );
  }
}

/** A dispatch that is compiled. It is bound at its first use, and again when its cache has grown. */
export class Step {
  readonly dispatch: Dispatch;
  private readonly workgroups: Variant['workgroups'];
  private readonly kernel: Kernel;
  private readonly buffers: Buffers;
  private group?: GPUBindGroup;

  constructor(
    dispatch: Dispatch,
    workgroups: Variant['workgroups'],
    kernel: Kernel,
    buffers: Buffers,
  ) {
    this.dispatch = dispatch;
    this.workgroups = workgroups;
    this.kernel = kernel;
    this.buffers = buffers;
  }

  record(pass: GPUComputePassEncoder, size: PassSize, caches: GPUBuffer[]): void {
    const { dispatch, buffers, kernel } = this;
    const cache = dispatch.cacheLayer === undefined ? undefined : caches[dispatch.cacheLayer];
    if (!this.group || buffers.cache !== cache) {
      this.group = kernel.bind(Object.assign(buffers, { cache }));
    }
    pass.setPipeline(kernel.pipeline);
    pass.setBindGroup(0, this.group);
    pass.dispatchWorkgroups(...this.workgroups(size[dispatch.rows], size));
  }
}

export function record(
  encoder: GPUCommandEncoder,
  steps: Step[],
  size: PassSize,
  caches: GPUBuffer[] = [],
): void {
  const pass = encoder.beginComputePass();
  for (const step of steps) step.record(pass, size, caches);
  pass.end();
}

export function cutIntoSubmits(
  steps: Step[],
  size: PassSize,
  maxProducts = MAX_SUBMIT_PRODUCTS,
): Step[][] {
  const submits: Step[][] = [[]];
  let total = 0;
  for (const step of steps) {
    const { rows, products: perRow } = step.dispatch;
    const products = size[rows] * (perRow?.(size.context) ?? 0);
    if (products > 0 && total > 0 && total + products > maxProducts) {
      submits.push([]);
      total = 0;
    }
    total += products;
    submits.at(-1)!.push(step);
  }
  return submits;
}
