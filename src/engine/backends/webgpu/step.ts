import type { Value } from '../../architectures/ops.ts';
import type { Buffers, Gpu, Kernel, Params } from './device.ts';

/** A shader, and how many workgroups it takes for some number of rows. */
export interface Variant {
  shader: string;
  workgroups(count: number): [number, number];
}

/** One dispatch of a pass, before it is compiled. */
export interface Dispatch {
  /** If there are two shaders, the first is for a pass of one row. */
  variants: Variant[];
  rows: Value['rows'];
  buffers?: Buffers;
  params?: Params;
  /** The layer whose KV cache it binds. */
  cacheLayer?: number;
  /** It runs only when a row asks for this layer's hidden state. */
  tapLayer?: number;
  /** About how many multiplications a row takes, when it has this many positions before it. */
  products?(context: number): number;
}

/** A step, and the number of tokens or draws that it is for. */
export type Work = [step: Step, count: number];

export function perRow(shader: string, groups: number): Variant {
  return { shader, workgroups: (count) => [Math.ceil(groups), count] };
}

/** Steps that use the KV cache are left for it to bind. */
export async function compile(gpu: Gpu, dispatches: Dispatch[], shared: Buffers): Promise<Step[]> {
  const kernels = await Promise.all(
    dispatches.map(({ variants }) => Promise.all(variants.map(({ shader }) => gpu.kernel(shader)))),
  );
  return gpu.checked(() =>
    dispatches.map((dispatch, at) => {
      const params = dispatch.params && gpu.upload(kernels[at][0].encode(dispatch.params));
      const step = new Step(dispatch, kernels[at], { ...shared, ...dispatch.buffers, params });
      if (dispatch.cacheLayer === undefined) step.bind();
      return step;
    }),
  );
}

export function record(encoder: GPUCommandEncoder, work: Work[]): void {
  const pass = encoder.beginComputePass();
  for (const [step, count] of work) if (count > 0) step.record(pass, count);
  pass.end();
}

/** A dispatch that is compiled, and bound ahead of time. */
export class Step {
  readonly dispatch: Dispatch;
  private readonly kernels: Kernel[];
  private readonly buffers: Buffers;
  private groups: GPUBindGroup[] = [];

  constructor(dispatch: Dispatch, kernels: Kernel[], buffers: Buffers) {
    this.dispatch = dispatch;
    this.kernels = kernels;
    this.buffers = buffers;
  }

  bind(more: Buffers = {}): void {
    this.groups = this.kernels.map((kernel) => kernel.bind({ ...this.buffers, ...more }));
  }

  record(pass: GPUComputePassEncoder, count: number): void {
    const index = count === 1 ? 0 : this.kernels.length - 1;
    pass.setPipeline(this.kernels[index].pipeline);
    pass.setBindGroup(0, this.groups[index]);
    pass.dispatchWorkgroups(...this.dispatch.variants[index].workgroups(count));
  }
}
