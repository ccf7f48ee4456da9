// The number formats of GGUF and safetensors. These plain decoders say what a block means; each back
// end has quicker ones of its own, which tests hold to these.
import { getFloat16 } from '@petamoriken/float16';

interface Format {
  /** Its number in a GGUF file. */
  ggmlType: number;
  /** The weights in a block, and the bytes that it takes. */
  weights: number;
  bytes: number;
  /** The weight at `index` of the block that begins at byte `at`. */
  decode(data: DataView, at: number, index: number): number;
}

/** The sixteen values of IQ4_NL and IQ4_XS. */
export const IQ4_LEVELS = [
  -127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113,
];

const word = new DataView(new ArrayBuffer(4));

export const FORMATS = {
  F32: format(0, 1, 4, (data, at) => data.getFloat32(at, true)),
  F16: format(1, 1, 2, half),
  BF16: format(30, 1, 2, (data, at) => {
    word.setUint16(0, data.getUint16(at, true));
    return word.getFloat32(0);
  }),
  Q8_0: format(8, 32, 34, (data, at, i) => half(data, at) * data.getInt8(at + 2 + i)),
  Q4_0: format(2, 32, 18, (data, at, i) => half(data, at) * (nibble(data, at + 2, i, 16) - 8)),
  Q4_1: format(
    3,
    32,
    20,
    (data, at, i) => half(data, at) * nibble(data, at + 4, i, 16) + half(data, at + 2),
  ),
  Q5_0: format(6, 32, 22, (data, at, i) => half(data, at) * (fiveBits(data, at + 2, i) - 16)),
  Q5_1: format(
    7,
    32,
    24,
    (data, at, i) => half(data, at) * fiveBits(data, at + 4, i) + half(data, at + 2),
  ),
  Q4_K: format(12, 256, 144, (data, at, i) => scaleInK(data, at, i, nibble(data, at + 16, i, 32))),
  Q5_K: format(13, 256, 176, (data, at, i) => {
    const fifth = (data.getUint8(at + 16 + (i % 32)) >> (i >> 5)) & 1;
    return scaleInK(data, at, i, nibble(data, at + 48, i, 32) + 16 * fifth);
  }),
  Q6_K: format(14, 256, 210, (data, at, i) => {
    const top = (data.getUint8(at + 128 + 32 * (i >> 7) + (i % 32)) >> (2 * ((i >> 5) % 4))) & 3;
    const code = nibble(data, at, i, 64) + 16 * top;
    return half(data, at + 208) * data.getInt8(at + 192 + (i >> 4)) * (code - 32);
  }),
  IQ4_NL: format(
    20,
    32,
    18,
    (data, at, i) => half(data, at) * IQ4_LEVELS[nibble(data, at + 2, i, 16)],
  ),
  IQ4_XS: format(23, 256, 136, (data, at, i) => {
    const group = i >> 5;
    const top = (data.getUint16(at + 2, true) >> (2 * group)) & 3;
    const scale = nibble(data, at + 4, group, 1) + 16 * top - 32;
    return half(data, at) * scale * IQ4_LEVELS[nibble(data, at + 8, i, 16)];
  }),
};

export type FormatName = keyof typeof FORMATS;

export function isFormat(name: string): name is FormatName {
  return Object.hasOwn(FORMATS, name);
}

export function isQuantised(name: FormatName): boolean {
  return FORMATS[name].weights > 1;
}

/** The result is a fraction if `weights` is not a whole number of blocks. */
export function bytesOf(name: FormatName, weights: number): number {
  return (weights / FORMATS[name].weights) * FORMATS[name].bytes;
}

export function dequantise(name: FormatName, stored: Uint8Array): Float32Array {
  const { weights, bytes, decode } = FORMATS[name];
  const data = new DataView(stored.buffer, stored.byteOffset, stored.length);
  const values = new Float32Array((stored.length / bytes) * weights);
  for (let at = 0, next = 0; at < stored.length; at += bytes) {
    for (let index = 0; index < weights; index++) values[next++] = decode(data, at, index);
  }
  return values;
}

function format(
  ggmlType: number,
  weights: number,
  bytes: number,
  decode: Format['decode'],
): Format {
  return { ggmlType, weights, bytes, decode };
}

let everyHalf: Float32Array | undefined;

function half(data: DataView, at: number): number {
  everyHalf ??= Float32Array.from({ length: 2 ** 16 }, (_, bits) =>
    getFloat16(new DataView(Uint16Array.of(bits).buffer), 0, true),
  );
  return everyHalf[data.getUint16(at, true)];
}

/** Each run of `run` bytes holds that many weights in its low nibbles, and the next in its high ones. */
function nibble(data: DataView, at: number, index: number, run: number): number {
  const part = Math.floor(index / run);
  return (data.getUint8(at + (part >> 1) * run + (index % run)) >> (4 * (part % 2))) & 15;
}

function fiveBits(data: DataView, at: number, index: number): number {
  return nibble(data, at + 4, index, 16) + 16 * ((data.getUint32(at, true) >>> index) & 1);
}

/** Q4_K and Q5_K pack a 6-bit scale and minimum for each of eight groups into twelve bytes. */
function scaleInK(data: DataView, at: number, index: number, code: number): number {
  const group = index >> 5;
  const [scale, minimum] = [0, 4].map((shift) => {
    const first = data.getUint8(at + 4 + shift + (group % 4));
    if (group < 4) return first & 63;
    return ((data.getUint8(at + 8 + group) >> shift) & 15) + 16 * (first >> 6);
  });
  return half(data, at) * scale * code - half(data, at + 2) * minimum;
}
