import { QUANT_BLOCK } from '../../convert/matrices.ts';
import { bitsOf, type Matrix } from '../backend.ts';
import type { Heap } from './heap.ts';

/** Rows of activations and both sides of a matrix are padded with zeros to a multiple of this. */
export const GROUP = 32;
const LANES = 4;
const PANEL = 2 * LANES;

export interface Part {
  matrix: Matrix;
  bias?: Float32Array;
}

/** One or more projections of the same input, as `multiply` reads them. */
export interface Packed {
  weights: number;
  weightBytes: 1 | 2 | 4;
  bias: number;
  inputs: number;
  groups: number;
}

/** Four outputs of a part, from `first` on. A panel is two of these. */
type Half = Part & { first: number };

export function padded(length: number): number {
  return Math.ceil(length / GROUP) * GROUP;
}

/** The parts' outputs one after another. All but the last must be whole halves. */
export function packJoined(heap: Heap, parts: Part[]): Packed {
  return pack(heap, parts.flatMap(halvesOf));
}

/** Each panel holds four gates and their four ups. */
export function packGated(heap: Heap, gate: Part, up: Part): Packed {
  const ups = halvesOf(up);
  return pack(
    heap,
    halvesOf(gate).flatMap((half, index) => [half, ups[index]]),
  );
}

/** The weights of one output of a float32 matrix, which for a tied head are a token's embedding. */
export function unpackOutput(heap: Heap, packed: Packed, output: number, into: Float32Array): void {
  const stride = (PANEL * packed.weightBytes) / 4;
  const length = packed.inputs * stride;
  const panel = heap.words(packed.weights + 4 * length * Math.floor(output / PANEL), length);
  const bits = new Uint32Array(into.buffer, into.byteOffset, packed.inputs);
  const column = output % PANEL;
  for (let input = 0; input < packed.inputs; input++) {
    const word = panel[input * stride + (column % stride)];
    bits[input] = stride === PANEL ? word : column < LANES ? word << 16 : word & 0xffff0000;
  }
}

function halvesOf(part: Part): Half[] {
  const length = Math.ceil(part.matrix.outputs / LANES);
  return Array.from({ length }, (_, index) => ({ ...part, first: index * LANES }));
}

function pack(heap: Heap, halves: Half[]): Packed {
  const matrices = [...new Set(halves.map(({ matrix }) => matrix))];
  const weightBytes = matrices[0].format === 'q8' ? 1 : matrices.every(isBfloat16) ? 2 : 4;
  const inputs = padded(matrices[0].inputs);
  const outputs = padded(halves.length * LANES);
  const scaleBytes = weightBytes === 1 ? (4 * inputs) / QUANT_BLOCK : 0;
  const panelBytes = PANEL * (inputs * weightBytes + scaleBytes);
  const weights = heap.allocate((outputs / PANEL) * panelBytes);
  const bias = heap.allocate(4 * outputs);

  const biases = heap.floats(bias, outputs);
  halves.forEach((half, index) => {
    const panel = heap.words(weights + (index >> 1) * panelBytes, panelBytes / 4);
    const { matrix, first } = half;
    if (matrix.format === 'q8') writeLevels(panel, index % 2, matrix, first);
    else writeFloats(panel, index % 2, matrix, first, weightBytes === 2);
    if (half.bias) biases.set(half.bias.subarray(first, first + LANES), index * LANES);
  });
  return { weights, weightBytes, bias, inputs, groups: outputs / GROUP };
}

/** Most checkpoints are, and then half the bytes give the very same numbers. */
function isBfloat16(matrix: Matrix): boolean {
  if (matrix.format !== 'f32') return false;
  const bits = bitsOf(matrix.values);
  for (let index = 0; index < bits.length; index++) if (bits[index] & 0xffff) return false;
  return true;
}

/** For each input, eight floats, or four words whose lower and upper halves are the two sides. */
function writeFloats(
  panel: Uint32Array,
  side: number,
  { values, inputs, outputs }: Matrix & { format: 'f32' },
  first: number,
  isNarrow: boolean,
): void {
  const bits = bitsOf(values);
  const lanes = Math.min(LANES, outputs - first);
  const [stride, start, shift] = isNarrow ? [LANES, 0, side ? 0 : 16] : [PANEL, side * LANES, 0];
  for (let input = 0; input < inputs; input++) {
    for (let lane = 0; lane < lanes; lane++) {
      panel[input * stride + start + lane] |= bits[input * outputs + first + lane] >>> shift;
    }
  }
}

/** For each block, eight scales, and then for each input four pairs of signed bytes. */
function writeLevels(
  panel: Uint32Array,
  side: number,
  { levels, scales, inputs, outputs }: Matrix & { format: 'q8' },
  first: number,
): void {
  const floats = new Float32Array(panel.buffer, panel.byteOffset, panel.length);
  const bytes = new Int8Array(panel.buffer, panel.byteOffset, panel.byteLength);
  const blocks = Math.ceil(inputs / QUANT_BLOCK);
  for (let lane = 0; lane < Math.min(LANES, outputs - first); lane++) {
    for (let block = 0; block < blocks; block++) {
      const from = (first + lane) * blocks + block;
      const start = block * PANEL * (4 + QUANT_BLOCK);
      // The kernel widens a level into the upper half of a word.
      floats[start / 4 + side * LANES + lane] = scales[from] / 2 ** 16;
      const to = start + PANEL * 4 + 2 * lane + side;
      for (let input = 0; input < QUANT_BLOCK; input++) {
        bytes[to + input * PANEL] = levels[from * QUANT_BLOCK + input] - 128;
      }
    }
  }
}
