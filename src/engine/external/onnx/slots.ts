import { range } from '../../runtime/decoder.ts';

export interface CacheShape {
  /** Two for each layer: keys, then values. */
  tensors: number;
  heads: number;
  headSize: number;
}

/** One token's keys and values in all layers: [tensor, head, headSize]. Never changed. */
export type Entry = Float32Array;

const CAPACITY_STEP = 64;

/**
 * Lays out sequences as the graph reads them: [row, head, capacity, headSize] for each tensor.
 * It remembers what each slot holds, so a decode step copies one entry a row.
 */
export class Slots {
  capacity = 0;
  private buffers: Float32Array[] = [];
  private contents: Entry[][] = [];
  private owners: Entry[][] = [];
  private readonly shape: CacheShape;

  constructor(shape: CacheShape) {
    this.shape = shape;
  }

  /** Returns the tensors' data, and for each slot the index of the row that is in it. */
  arrange(rows: Entry[][], needed: number): { order: number[]; data: Float32Array[] } {
    const length = this.fit(rows.length, needed);
    const staying = range(0, rows.length).map((slot) => rows.indexOf(this.owners[slot]));
    const moving = range(0, rows.length).filter((row) => !staying.includes(row));
    const order = staying.map((row) => (row >= 0 ? row : moving.shift()!));
    this.owners = order.map((row) => rows[row]);
    this.owners.forEach((entries, slot) => this.fill(slot, entries));
    return { order, data: this.buffers.map((buffer) => buffer.subarray(0, length)) };
  }

  private fit(rows: number, needed: number): number {
    const { tensors, heads, headSize } = this.shape;
    // Spare room is copied into WASM and cleared by the attention kernel, so keep little of it.
    if (needed > this.capacity || needed <= this.capacity - 2 * CAPACITY_STEP) {
      this.capacity = Math.ceil(needed / CAPACITY_STEP) * CAPACITY_STEP;
      this.contents = [];
    }
    const length = rows * heads * this.capacity * headSize;
    if (length > (this.buffers[0]?.length ?? 0)) {
      this.buffers = range(0, tensors).map(() => new Float32Array(Math.ceil(length * 1.25)));
      this.contents = [];
    }
    return length;
  }

  private fill(slot: number, entries: Entry[]): void {
    const { heads, headSize } = this.shape;
    const held = (this.contents[slot] ??= []);
    const missing = range(0, entries.length).filter((at) => held[at] !== entries[at]);
    this.buffers.forEach((buffer, tensor) => {
      for (let head = 0; head < heads; head++) {
        const from = (tensor * heads + head) * headSize;
        const rowStart = (slot * heads + head) * this.capacity;
        for (const position of missing) {
          const entry = entries[position];
          const to = (rowStart + position) * headSize;
          for (let i = 0; i < headSize; i++) buffer[to + i] = entry[from + i];
        }
      }
    });
    for (const position of missing) held[position] = entries[position];
  }
}
