// How each block format lies on the GPU, and how a thread decodes it. weights/formats.ts says what
// the bytes mean.
import { FORMATS, IQ4_LEVELS, isQuantised, type FormatName } from '../../../weights/formats.ts';

/**
 * A thread loads this many weights at once, as two runs of 16. In a 4-bit format those are the low
 * and high nibbles of 16 bytes, so neighbouring threads read neighbouring bytes, and none twice.
 */
export const UNIT = 32;
export const RUN = UNIT / 2;
/** The bytes of a vec4u, which is the widest load, and must be aligned. */
export const VECTOR_BYTES = 16;

/** Floats from one row of activations to the next. What lies past `width` is always zero. */
export function strideOf(width: number): number {
  return UNIT * Math.ceil(width / UNIT);
}

/** The bytes that a row of `width` weights takes on the GPU. */
export function packedRowBytes(format: FormatName, width: number): number {
  const { weights, bytes } = FORMATS[format];
  return VECTOR_BYTES * Math.ceil(((strideOf(width) / weights) * bytes) / VECTOR_BYTES);
}

/**
 * Blocks of 18, 22, 34 and 210 bytes would break the alignment of the next. So a row holds the whole
 * vectors of all its blocks first, and then their heads: the few bytes that remain, with the scale.
 */
export function packRows(format: FormatName, width: number, stored: Uint8Array): Uint8Array {
  const { weights, bytes } = FORMATS[format];
  const blocks = width / weights;
  const [from, to] = [blocks * bytes, packedRowBytes(format, width)];
  const head = isQuantised(format) ? bytes % VECTOR_BYTES : 0;
  if (head === 0 && from === to) return stored;
  const rows = stored.length / from;
  const packed = new Uint8Array(rows * to);
  const source = new DataView(stored.buffer, stored.byteOffset, stored.length);
  const [words, shorts] = [new Uint32Array(packed.buffer), new Uint16Array(packed.buffer)];
  const body = bytes - head;
  const [headAt, bodyAt] = format === 'Q6_K' ? [body, 0] : [0, head];
  for (let row = 0; row < rows; row++) {
    if (head === 0) {
      packed.set(stored.subarray(row * from, (row + 1) * from), row * to);
      continue;
    }
    let word = (row * to) / 4;
    let short = (row * to + blocks * body) / 2;
    for (let block = row * from; block < (row + 1) * from; block += bytes) {
      for (let at = 0; at < body; at += 4) {
        words[word++] = source.getUint32(block + bodyAt + at, true);
      }
      for (let at = 0; at < head; at += 2) {
        shorts[short++] = source.getUint16(block + headAt + at, true);
      }
    }
  }
  return packed;
}

interface Decoder {
  /**
   * The three vectors of the `Unit` number `part` of a block. Its body begins at vector `at`, and
   * its head at the 16-bit word `head`.
   */
  load: [codes: string, more?: string, scales?: string];
  /** Returns the first `Run` of `unit` where `side` is 0, and the second where it is 1. */
  run: string;
  /** How many weights after the first run the second begins. */
  gap?: number;
}

const CODES = 'weights[at]';
const SCALE = 'vec4u(shortAt(head))';
const SCALE_AND_MINIMUM = 'vec4u(wordAt(head / 2))';
const NIBBLES = 'nibbles(unit.codes, side)';
const FIVE_BITS = `${NIBBLES} | fifthBits(unit.more.x >> (16 * side))`;

const centred = (codes: string, zero: number): string =>
  `return linear(${codes}, half(unit.scales.x) * vec2f(1, -${zero}));`;
const shifted = (codes: string): string =>
  `return linear(${codes}, vec2f(half(unit.scales.x), half(unit.scales.x >> 16)));`;

/** Floats are loaded a run at a time, since four rows of whole units would fill the registers. */
function floats(vectors: number, quads: string): Decoder {
  return {
    load: ['vec4u(at)'],
    run: `let at = unit.codes.x + ${vectors} * side; return Run(${quads}, 1, 0);`,
  };
}

const DECODERS: Record<FormatName, Decoder> = {
  F32: floats(4, `mat4x4f(${[0, 1, 2, 3].map((at) => `bitcast<vec4f>(weights[at + ${at}])`)})`),
  F16: floats(2, 'widenF16(weights[at], weights[at + 1])'),
  BF16: floats(2, 'widenBf16(weights[at], weights[at + 1])'),
  Q8_0: {
    load: [CODES, 'weights[at + 1]', SCALE],
    run: centred('select(unit.codes, unit.more, side == 1) ^ vec4u(0x80808080)', 128),
  },
  Q4_0: { load: [CODES, undefined, SCALE], run: centred(NIBBLES, 8) },
  Q4_1: { load: [CODES, undefined, SCALE_AND_MINIMUM], run: shifted(NIBBLES) },
  Q5_0: {
    load: [CODES, 'vec4u(shortAt(head + 1) | (shortAt(head + 2) << 16))', SCALE],
    run: centred(FIVE_BITS, 16),
  },
  Q5_1: {
    load: [CODES, 'vec4u(wordAt(head / 2 + 1))', SCALE_AND_MINIMUM],
    run: shifted(FIVE_BITS),
  },
  Q4_K: {
    gap: 32,
    load: ['weights[at + 1 + part]', undefined, CODES],
    run: `return linear(${NIBBLES}, lineInK(unit.scales, (part & 6) + side));`,
  },
  Q5_K: {
    gap: 32,
    load: ['weights[at + 3 + part]', 'weights[at + 1 + part % 2]', CODES],
    run: /* wgsl */ `
  let group = (part & 6) + side;
  return linear(${NIBBLES} | topBits(unit.more, group, 1), lineInK(unit.scales, group));`,
  },
  Q6_K: {
    gap: 64,
    load: [
      'weights[at + part]',
      'weights[at + 8 + part / 4 * 2 + part % 2]',
      'vec4u(wordAt(4 * at + 48 + part / 4 * 2), wordAt(4 * at + 49 + part / 4 * 2), shortAt(head), 0)',
    ],
    run: /* wgsl */ `
  let factor = bitcast<i32>(select(unit.scales.x, unit.scales.y, side == 1) << (24 - part % 4 * 8)) >> 24;
  let codes = ${NIBBLES} | topBits(unit.more, (part & 2) + 4 * side, 3);
  return linear(codes, half(unit.scales.z) * f32(factor) * vec2f(1, -32));`,
  },
  IQ4_NL: {
    load: [CODES, undefined, SCALE],
    run: `return levels(${NIBBLES}, half(unit.scales.x));`,
  },
  IQ4_XS: {
    load: ['weights[at + part]', 'vec4u(wordAt(head / 2 + 1))', SCALE_AND_MINIMUM],
    run: /* wgsl */ `
  let factor = ((unit.more.x >> (4 * part)) & 15) + 16 * ((unit.scales.x >> (16 + 2 * part)) & 3);
  return levels(${NIBBLES}, half(unit.scales.x) * (f32(factor) - 32));`,
  },
};

const LEVEL_WORDS = new Uint32Array(Int8Array.from(IQ4_LEVELS).buffer);

const columns = (column: (lane: string) => string): string =>
  `mat4x4f(${[...'xyzw'].map(column).join(', ')})`;

const HELPERS = /* wgsl */ `
struct Unit { codes: vec4u, more: vec4u, scales: vec4u }
// Sixteen weights, each scale * code + offset, with four consecutive codes in each column.
struct Run { codes: mat4x4f, scale: f32, offset: f32 }
var<storage, read> weights: array<vec4u>;

fn wordAt(at: u32) -> u32 {
  return weights[at / 4][at % 4];
}

fn shortAt(at: u32) -> u32 {
  return (wordAt(at / 2) >> (at % 2 * 16)) & 0xffff;
}

// Scales are often subnormal, and unpack2x16float may flush those to zero.
fn half(bits: u32) -> f32 {
  let subnormal = f32(bits & 0x3ff) * select(0x1p-24f, -0x1p-24f, (bits & 0x8000) != 0);
  return select(unpack2x16float(bits).x, subnormal, (bits & 0x7c00) == 0);
}

fn fourF16(words: vec2u) -> vec4f {
  return vec4f(unpack2x16float(words.x), unpack2x16float(words.y));
}

fn widenF16(a: vec4u, b: vec4u) -> mat4x4f {
  return mat4x4f(fourF16(a.xy), fourF16(a.zw), fourF16(b.xy), fourF16(b.zw));
}

fn fourBf16(words: vec2u) -> vec4f {
  return bitcast<vec4f>((words.xxyy << vec4u(16, 0, 16, 0)) & vec4u(0xffff0000));
}

fn widenBf16(a: vec4u, b: vec4u) -> mat4x4f {
  return mat4x4f(fourBf16(a.xy), fourBf16(a.zw), fourBf16(b.xy), fourBf16(b.zw));
}

fn nibbles(bytes: vec4u, side: u32) -> vec4u {
  return (bytes >> vec4u(4 * side)) & vec4u(0x0f0f0f0f);
}

// The bits of each byte that a shift and a mask pick, placed above a nibble.
fn topBits(bytes: vec4u, shift: u32, mask: u32) -> vec4u {
  return ((bytes >> vec4u(shift)) & vec4u(mask * 0x01010101)) << vec4u(4);
}

// Bit i goes above the nibble of byte i. The product puts each of four bits in a byte of its own.
fn fifthBits(bits: u32) -> vec4u {
  return topBits(((vec4u(bits) >> vec4u(0, 4, 8, 12)) & vec4u(15)) * 0x00204081, 0, 1);
}

// Each byte is a code. GPUs have an instruction that turns bytes into fractions of 255.
fn linear(bytes: vec4u, line: vec2f) -> Run {
  return Run(${columns((lane) => `unpack4x8unorm(bytes.${lane})`)}, 255 * line.x, line.y);
}

// A group's scale and offset in Q4_K and Q5_K, from the block's first sixteen bytes.
fn lineInK(header: vec4u, group: u32) -> vec2f {
  let bytes = (header.yzw >> vec3u(group % 4 * 8)) & vec3u(255);
  let late = vec2u(bytes.z & 15, bytes.z >> 4) | ((bytes.xy >> vec2u(6)) << vec2u(4));
  let factors = vec2f(select(bytes.xy & vec2u(63), late, group >= 4));
  return factors * vec2f(half(header.x), -half(header.x >> 16));
}

// The table of IQ4 is four words, since a GPU would keep an indexed array in memory.
fn fourLevels(word: u32) -> vec4f {
  let codes = (vec4u(word) >> vec4u(0, 8, 16, 24)) & vec4u(255);
  let isOdd = (codes & vec4u(4)) != vec4u();
  let words = select(
    select(vec4u(${LEVEL_WORDS[0]}), vec4u(${LEVEL_WORDS[1]}), isOdd),
    select(vec4u(${LEVEL_WORDS[2]}), vec4u(${LEVEL_WORDS[3]}), isOdd),
    codes >= vec4u(8));
  return vec4f(bitcast<vec4i>(words << (24 - codes % 4 * 8)) >> vec4u(24));
}

fn levels(bytes: vec4u, scale: f32) -> Run {
  return Run(${columns((lane) => `fourLevels(bytes.${lane})`)}, scale, 0);
}

fn weightsOf(run: Run, quad: u32) -> vec4f {
  return fma(run.codes[quad], vec4f(run.scale), vec4f(run.offset));
}`;

/**
 * For each format F, `loadF` reads a unit of the row that begins at a vector, `runOfF` decodes one
 * of its runs, and `quadOfF` says at which four columns that run begins. A row has `params.stride`
 * weights.
 */
export function formatsWgsl(formats: FormatName[]): string {
  const decoders = formats.map((name) => {
    const { load, run, gap = 16 } = DECODERS[name];
    const { weights, bytes } = FORMATS[name];
    // A unit of floats counts as a block.
    const [parts, blockBytes] = weights === 1 ? [1, UNIT * bytes] : [weights / UNIT, bytes];
    const vectors = Math.floor(blockBytes / VECTOR_BYTES);
    return /* wgsl */ `
fn load${name}(row: u32, index: u32) -> Unit {
  let block = index / ${parts};
  let part = index % ${parts};
  let at = row + block * ${vectors};
  let heads = row + params.stride / ${parts * UNIT} * ${vectors};
  let head = 8 * heads + block * ${(blockBytes % VECTOR_BYTES) / 2};
  return Unit(${[0, 1, 2].map((at) => load[at] ?? 'vec4u()').join(', ')});
}

fn runOf${name}(unit: Unit, index: u32, side: u32) -> Run {
  let part = index % ${parts};
  ${run}
}

fn quadOf${name}(index: u32, side: u32) -> u32 {
  return index / ${gap / 16} * ${gap / 2} + index % ${gap / 16} * 4 + side * ${gap / 4};
}`;
  });
  return HELPERS + decoders.join('\n');
}
