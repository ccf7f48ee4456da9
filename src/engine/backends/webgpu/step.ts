import type { Buffers, Kernel } from './device.ts';

/** A kernel, and how many workgroups it takes for some number of tokens. */
export interface Variant {
  kernel: Kernel;
  workgroups(count: number): [number, number];
}

/** Steps, and the number of tokens or draws that they are for. */
export type Work = [steps: Step[], count: number];

export function record(encoder: GPUCommandEncoder, work: Work[]): void {
  const pass = encoder.beginComputePass();
  for (const [steps, count] of work) {
    if (count > 0) for (const step of steps) step.dispatch(pass, count);
  }
  pass.end();
}

/** One dispatch of a pass, bound ahead of time. */
export class Step {
  private readonly variants: Variant[];
  private readonly buffers: Buffers;
  private groups: GPUBindGroup[] = [];

  /** Of two variants, the first is for a lone token. */
  constructor(variants: Variant[], buffers: Buffers) {
    this.variants = variants;
    this.buffers = buffers;
  }

  bind(more: Buffers = {}): this {
    this.groups = this.variants.map(({ kernel }) => kernel.bind({ ...this.buffers, ...more }));
    return this;
  }

  dispatch(pass: GPUComputePassEncoder, count: number): void {
    const index = count === 1 ? 0 : this.variants.length - 1;
    const { kernel, workgroups } = this.variants[index];
    pass.setPipeline(kernel.pipeline);
    pass.setBindGroup(0, this.groups[index]);
    pass.dispatchWorkgroups(...workgroups(count));
  }
}
