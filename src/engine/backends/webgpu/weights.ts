import { dequantise } from '../../weights/formats.ts';
import { readInOrder, type Tensor } from '../../weights/tensor.ts';
import type { Gpu } from './device.ts';
import { packedRowBytes, packRows, strideOf, UNIT } from './shaders/formats.ts';
import { MAX_SIBLINGS } from './shaders/product.ts';
import { MIN_TILE_ROWS } from './tiles.ts';

/** An upload holds a copy of its bytes until the GPU has taken them. */
const MAX_PENDING_BYTES = 64 * 2 ** 20;

/** Consecutive rows of a matrix, from byte `offset` of a buffer. */
export interface Shard {
  buffer: GPUBuffer;
  offset: number;
  rowBytes: number;
  firstRow: number;
  rows: number;
}

/** Gives each tensor a place on the GPU, and then reads them all in the order of their files. */
export class GpuWeights {
  private readonly gpu: Gpu;
  private readonly maxRows: number;
  private readonly matrices = new Map<Tensor, Shard[]>();
  /** The index of each vector's first float. */
  private readonly vectors = new Map<Tensor, number>();
  private vectorFloats = UNIT;

  constructor(gpu: Gpu) {
    this.gpu = gpu;
    // Each sibling's last tile may be nearly empty.
    const tiles = gpu.device.limits.maxComputeWorkgroupsPerDimension - MAX_SIBLINGS;
    this.maxRows = MIN_TILE_ROWS * tiles;
  }

  get vectorBytes(): number {
    return 4 * this.vectorFloats;
  }

  fitTogether(matrices: Tensor[]): boolean {
    const rows = matrices.reduce((sum, { shape }) => sum + shape[0], 0);
    return rows <= this.maxRows && offsetsOf(matrices).at(-1)! <= this.gpu.maxBytes;
  }

  /** Places matrices that `fitTogether` in one buffer, with one shard each. */
  placeTogether(matrices: Tensor[]): Shard[] {
    const offsets = offsetsOf(matrices);
    const buffer = this.gpu.buffer(offsets.at(-1)!);
    return matrices.map((matrix, at) => {
      const [rows] = matrix.shape;
      const shard = {
        buffer,
        offset: offsets[at],
        rowBytes: heldRowBytes(matrix),
        firstRow: 0,
        rows,
      };
      this.matrices.set(matrix, [shard]);
      return shard;
    });
  }

  /** Places a matrix once, in as many shards as the device's limits call for. */
  place(matrix: Tensor): Shard[] {
    const shards = this.matrices.get(matrix) ?? [];
    if (shards.length > 0) return shards;
    const rowBytes = heldRowBytes(matrix);
    const length = Math.max(1, Math.min(Math.floor(this.gpu.maxBytes / rowBytes), this.maxRows));
    for (let firstRow = 0; firstRow < matrix.shape[0]; firstRow += length) {
      const rows = Math.min(length, matrix.shape[0] - firstRow);
      const buffer = this.gpu.buffer(rows * rowBytes);
      shards.push({ buffer, offset: 0, rowBytes, firstRow, rows });
    }
    this.matrices.set(matrix, shards);
    return shards;
  }

  /** Where a gain or a bias begins in the buffer of vectors, or 0 if there is none. */
  placeVector(vector?: Tensor): number {
    if (!vector) return 0;
    if (!this.vectors.has(vector)) {
      this.vectors.set(vector, this.vectorFloats);
      this.vectorFloats += strideOf(vector.shape[0]);
    }
    return this.vectors.get(vector)!;
  }

  async load(vectors: GPUBuffer, onRead?: (bytes: number) => void): Promise<void> {
    const { gpu } = this;
    const { queue } = gpu.device;
    let pending = 0;
    const tensors = [...this.matrices.keys(), ...this.vectors.keys()];
    for await (const { tensor, first, bytes } of readInOrder(tensors)) {
      const { format, shape } = tensor;
      const shards = this.matrices.get(tensor);
      await gpu.checked(() => {
        if (!shards) {
          return queue.writeBuffer(
            vectors,
            4 * this.vectors.get(tensor)!,
            dequantise(format, bytes),
          );
        }
        const packed = packRows(format, shape[1], bytes);
        for (const shard of shards) writeRows(queue, shard, first, packed);
      });
      onRead?.(bytes.length);
      if ((pending += bytes.length) < MAX_PENDING_BYTES) continue;
      pending = 0;
      await gpu.finish();
    }
  }
}

function heldRowBytes({ format, shape }: Tensor): number {
  return packedRowBytes(format, shape[1]);
}

/** Where each of some matrices begins in a buffer that they share, and then its size. */
function offsetsOf(matrices: Tensor[]): number[] {
  let end = 0;
  return [0, ...matrices.map((matrix) => (end += matrix.shape[0] * heldRowBytes(matrix)))];
}

/** Writes those of the rows from `first` on that belong to a shard. */
function writeRows(queue: GPUQueue, shard: Shard, first: number, bytes: Uint8Array): void {
  const shift = (shard.firstRow - first) * shard.rowBytes;
  const start = Math.max(0, shift);
  const end = Math.min(bytes.length, shift + shard.rows * shard.rowBytes);
  if (start >= end) return;
  queue.writeBuffer(shard.buffer, shard.offset + start - shift, bytes, start, end - start);
}
