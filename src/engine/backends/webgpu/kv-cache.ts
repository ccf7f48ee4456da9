import { cacheBytesPerToken, PAGE_TOKENS, type BackendPlan } from '../backend.ts';
import type { Gpu } from './device.ts';

const MIN_PAGES = 16;
const GROWTH = 1.25;

/** A buffer of pages for each layer, which grows as it is needed. */
export class KvCache {
  readonly buffers: GPUBuffer[] = [];
  private readonly gpu: Gpu;
  private readonly pageBytes: number;
  private readonly layers: number;
  /** WebGPU does not copy within a buffer. */
  private readonly spare: GPUBuffer;
  private capacity = 0;

  constructor(gpu: Gpu, plan: BackendPlan) {
    this.gpu = gpu;
    this.pageBytes = (PAGE_TOKENS * cacheBytesPerToken(plan)) / plan.graph.layers;
    this.layers = plan.graph.layers;
    this.spare = gpu.buffer(this.pageBytes);
    this.reserve(1);
  }

  reserve(count: number): void {
    if (count <= this.capacity) return;
    const { gpu, pageBytes } = this;
    const ample = Math.max(MIN_PAGES, Math.ceil(GROWTH * this.capacity));
    const capacity = Math.max(count, Math.min(ample, Math.floor(gpu.maxBytes / pageBytes)));
    // A layer at a time, so that each old buffer can be freed as soon as it is copied.
    for (let layer = 0; layer < this.layers; layer++) {
      const cache = gpu.buffer(capacity * pageBytes);
      const old = this.buffers.at(layer);
      if (old) gpu.submit((encoder) => encoder.copyBufferToBuffer(old, 0, cache, 0, old.size));
      if (old) gpu.free(old);
      this.buffers[layer] = cache;
    }
    this.capacity = capacity;
  }

  copy(from: number, to: number): void {
    const { pageBytes, spare } = this;
    this.gpu.submit((encoder) => {
      for (const buffer of this.buffers) {
        encoder.copyBufferToBuffer(buffer, from * pageBytes, spare, 0, pageBytes);
        encoder.copyBufferToBuffer(spare, 0, buffer, to * pageBytes, pageBytes);
      }
    });
  }
}
