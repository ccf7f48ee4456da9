import { QUANT_BLOCK } from '../../convert/matrices.ts';
import { bitsOf, type Matrix } from '../backend.ts';

/** The threads of a workgroup that multiplies. */
export const THREADS = 64;

export type Format = 'f32' | 'bf16' | 'f16' | 'q8';
const WEIGHTS_PER_WORD: Record<Format, number> = { f32: 1, bf16: 2, f16: 2, q8: 4 };

// Enough threads at one token to keep a large GPU's memory busy.
const WANTED_THREADS = 2 ** 15;
const [MIN_SLICES, MAX_SLICES] = [4, 32];
const MIN_UNITS_PER_SLICE = 4;
const ROWS_AT_ONCE = 64;

/**
 * A quad is four outputs, and a unit is four inputs. A workgroup computes a tile of quads, each cut
 * into slices of units, one for each thread. A tile is stored as [plane, unit, quad] of vec4<u32>,
 * with an output in each word, so neighbouring threads read neighbouring vectors. A unit takes four
 * planes at 32 bits, two at 16 and one at 8, where a tile ends with scales: [block, quad].
 */
export interface Layout {
  format: Format;
  quads: number;
  units: number;
  slices: number;
  tileQuads: number;
  tiles: number;
  tileVectors: number;
}

/** One of the matrices that are fused into one, and the output that each of its own becomes. */
export interface Part {
  matrix: Matrix;
  place?: (output: number) => number;
  /** Its values are [output, input]. */
  byOutput?: boolean;
}

export function quadsIn(count: number): number {
  return Math.ceil(count / 4);
}

/** Where a member of a pair goes, so that a quad holds two pairs: both firsts, then both seconds. */
export function paired(pair: number, member: number): number {
  return 4 * (pair >> 1) + 2 * member + (pair & 1);
}

export function layoutOf(format: Format, outputs: number, inputs: number): Layout {
  const [quads, units] = [quadsIn(outputs), quadsIn(inputs)];
  const mostSlices = Math.min(MAX_SLICES, units / MIN_UNITS_PER_SLICE);
  let slices = MIN_SLICES;
  while (2 * slices <= mostSlices && quads * slices < WANTED_THREADS) slices *= 2;
  const tileQuads = THREADS / slices;
  const blocks = format === 'q8' ? Math.ceil(inputs / QUANT_BLOCK) : 0;
  const tileVectors = tileQuads * ((4 / WEIGHTS_PER_WORD[format]) * units + blocks);
  const tiles = Math.ceil(quads / tileQuads);
  return { format, quads, units, slices, tileQuads, tiles, tileVectors };
}

/** The smallest format that holds every weight exactly. */
export function formatOf(parts: Part[]): Format {
  const arrays = parts.flatMap(({ matrix }) => (matrix.format === 'f32' ? [matrix.values] : []));
  if (arrays.length === 0) return 'q8';
  if (arrays.every(fitsBfloat16)) return 'bf16';
  return arrays.every(fitsFloat16) ? 'f16' : 'f32';
}

export function pack(parts: Part[], layout: Layout): Uint32Array {
  const { format, units, tileQuads, tiles, tileVectors } = layout;
  const words = new Uint32Array(4 * tiles * tileVectors);
  const perWord = WEIGHTS_PER_WORD[format];
  const firstWordOf = (output: number): number =>
    4 * Math.floor(output / (4 * tileQuads)) * tileVectors + (output % (4 * tileQuads));
  const offsetOf = (input: number): number => {
    const plane = Math.floor((input % 4) / perWord);
    return 4 * (plane * units + (input >> 2)) * tileQuads * perWord + (input % perWord);
  };
  for (const { matrix, place = (output: number) => output, byOutput } of parts) {
    const { outputs, inputs } = matrix;
    const firstWords = new Uint32Array(outputs).map((_, output) => firstWordOf(place(output)));
    const starts = firstWords.map((word) => word * perWord);
    const offsets = new Uint32Array(inputs).map((_, input) => offsetOf(input));
    if (matrix.format === 'q8') {
      const blocks = Math.ceil(inputs / QUANT_BLOCK);
      const scales = new Uint32Array(blocks).map((_, block) => 4 * (units + block) * tileQuads);
      const levels = new Uint8Array(words.buffer);
      scatter(matrix.levels, [blocks * QUANT_BLOCK, 1], levels, starts, offsets, format);
      scatter(bitsOf(matrix.scales), [blocks, 1], words, firstWords, scales, 'f32');
    } else {
      const target = format === 'f32' ? words : new Uint16Array(words.buffer);
      const strides = byOutput ? [inputs, 1] : [1, outputs];
      scatter(bitsOf(matrix.values), strides, target, starts, offsets, format);
    }
  }
  return words;
}

/** A few outputs at a time, because a plain double loop misses the cache on one side or the other. */
function scatter(
  source: Uint32Array | Uint8Array,
  [outputStride, inputStride]: number[],
  target: Uint32Array | Uint16Array | Uint8Array,
  starts: Uint32Array,
  offsets: Uint32Array,
  format: Format,
): void {
  const shift = format === 'bf16' ? 16 : 0;
  const isHalf = format === 'f16';
  for (let first = 0; first < starts.length; first += ROWS_AT_ONCE) {
    const end = Math.min(starts.length, first + ROWS_AT_ONCE);
    for (let input = 0; input < offsets.length; input++) {
      const offset = offsets[input];
      for (let output = first; output < end; output++) {
        const bits = source[output * outputStride + input * inputStride];
        target[starts[output] + offset] = isHalf ? toFloat16(bits) : bits >>> shift;
      }
    }
  }
}

function fitsBfloat16(values: Float32Array): boolean {
  const bits = bitsOf(values);
  for (let at = 0; at < bits.length; at++) if ((bits[at] & 0xffff) !== 0) return false;
  return true;
}

function fitsFloat16(values: Float32Array): boolean {
  const bits = bitsOf(values);
  for (let at = 0; at < bits.length; at++) if (toFloat16(bits[at]) < 0) return false;
  return true;
}

/** The bits of the float16 that equals a float32, or -1 where there is none. */
function toFloat16(bits: number): number {
  const sign = (bits >>> 16) & 0x8000;
  if ((bits & 0x7fffffff) === 0) return sign;
  const exponent = ((bits >>> 23) & 0xff) - 127;
  if (exponent > 15 || exponent < -24) return -1;
  const significand = (bits & 0x7fffff) | 0x800000;
  const dropped = 13 + Math.max(0, -14 - exponent);
  if ((significand & ((1 << dropped) - 1)) !== 0) return -1;
  // The significand's leading bit carries into the exponent, except in a subnormal.
  return sign | ((Math.max(0, exponent + 14) << 10) + (significand >> dropped));
}
