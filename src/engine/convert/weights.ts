import { Fault } from '../fault.ts';
import { QUANT_BLOCK, quantise, transpose } from './matrices.ts';
import type { Checkpoint, StoredTensor } from '../weights/safetensors.ts';

export interface Weight {
  name: string;
  type: 'float32' | 'uint8';
  dims: number[];
  /** Where its bytes lie among the data files. */
  file: string;
  offset: number;
  length: number;
}

interface Part {
  name: string;
  type: Weight['type'];
  dims: number[];
}

type Producer = () => Promise<(Float32Array | Uint8Array)[]>;

interface Recipe {
  weights: Weight[];
  produce: Producer;
}

// A browser reads each data file into one buffer, so none may come near its 2 GB limit.
const MAX_FILE_BYTES = 512 * 2 ** 20;
const ALIGNMENT = 64;
const UNUSED_BY_DESIGN = /\.rotary_emb\.inv_freq$|^lm_head\.weight$/;

/**
 * Plans the data files while a graph is built, and produces their bytes afterwards, one tensor at
 * a time. Asking again for a weight gives the same one, so two graphs can share the files.
 */
export class WeightPlan {
  private readonly recipes = new Map<string, Recipe>();
  private readonly used = new Set<string>();
  private readonly fileSizes = [0];
  private readonly checkpoint: Checkpoint;

  constructor(checkpoint: Checkpoint) {
    this.checkpoint = checkpoint;
  }

  get files(): string[] {
    return this.fileSizes.map((_, index) => dataFileName(index));
  }

  get totalBytes(): number {
    return this.fileSizes.reduce((sum, size) => sum + size);
  }

  computed(name: string, dims: number[], compute: () => Float32Array): Weight {
    return this.plan([{ name, type: 'float32', dims }], async () => [compute()])[0];
  }

  plain(name: string, dims: number[]): Weight {
    const stored = this.find(name, dims);
    return this.plan([{ name, type: 'float32', dims }], async () => [await stored.read()])[0];
  }

  transposed(name: string, rows: number, columns: number): Weight {
    const stored = this.find(name, [rows, columns]);
    const part: Part = { name: `${name}.T`, type: 'float32', dims: [columns, rows] };
    return this.plan([part], async () => [transpose(await stored.read(), rows, columns)])[0];
  }

  /** The levels, then their scales. */
  quantised(name: string, rows: number, columns: number): Weight[] {
    const stored = this.find(name, [rows, columns]);
    const blocks = Math.ceil(columns / QUANT_BLOCK);
    const parts: Part[] = [
      { name: `${name}.levels`, type: 'uint8', dims: [rows, blocks, QUANT_BLOCK] },
      { name: `${name}.scales`, type: 'float32', dims: [rows * blocks] },
    ];
    return this.plan(parts, async () => {
      const { levels, scales } = quantise(await stored.read(), rows, columns);
      return [levels, scales];
    });
  }

  /** A tensor that no graph reads belongs to something that we do not implement. */
  refuseUnused(): void {
    for (const name of this.checkpoint.keys()) {
      if (this.used.has(name) || UNUSED_BY_DESIGN.test(name)) continue;
      throw mismatch(`it has a tensor ${name}, which its config.json does not call for`);
    }
  }

  async *bytesOf(file: string): AsyncGenerator<Uint8Array> {
    for (const { weights, produce } of this.recipes.values()) {
      if (weights[0].file !== file) continue;
      for (const { buffer, byteOffset, byteLength } of await produce()) {
        yield new Uint8Array(buffer, byteOffset, byteLength);
        const padding = aligned(byteLength) - byteLength;
        if (padding > 0) yield new Uint8Array(padding);
      }
    }
  }

  private find(name: string, dims: number[]): StoredTensor {
    const stored = this.checkpoint.get(name);
    if (!stored) throw mismatch(`it has no tensor ${name}`);
    if (stored.shape.join() !== dims.join()) {
      throw mismatch(`${name} is [${stored.shape}] where its config.json calls for [${dims}]`);
    }
    this.used.add(name);
    return stored;
  }

  private plan(parts: Part[], produce: Producer): Weight[] {
    const known = this.recipes.get(parts[0].name);
    if (known) return known.weights;
    const filled = this.fileSizes[this.fileSizes.length - 1];
    if (filled > 0 && filled + lengthOf(parts[0]) > MAX_FILE_BYTES) this.fileSizes.push(0);
    const index = this.fileSizes.length - 1;
    const weights = parts.map((part) => {
      const offset = this.fileSizes[index];
      this.fileSizes[index] += aligned(lengthOf(part));
      return { ...part, file: dataFileName(index), offset, length: lengthOf(part) };
    });
    this.recipes.set(parts[0].name, { weights, produce });
    return weights;
  }
}

export function dataFileName(index: number): string {
  return index === 0 ? 'model.onnx_data' : `model.onnx_data_${index}`;
}

function lengthOf({ type, dims }: Part): number {
  return dims.reduce((product, side) => product * side, type === 'float32' ? 4 : 1);
}

function aligned(length: number): number {
  return Math.ceil(length / ALIGNMENT) * ALIGNMENT;
}

function mismatch(cause: string): Fault {
  return new Fault(
    'unsupported-model',
    `This model cannot be converted: ${cause}. Check that its files belong together, or choose another.`,
  );
}
