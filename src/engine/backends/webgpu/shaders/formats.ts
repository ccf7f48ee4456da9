// Decodes weights from the bytes in which they were stored. weights/formats.ts says what they mean.
import { FORMATS, IQ4_LEVELS, type FormatName } from '../../../weights/formats.ts';

/**
 * A thread decodes this many weights at once, as two runs of 16. In a 4-bit format those are the low
 * and high nibbles of 16 bytes, so neighbouring threads read neighbouring bytes, and none twice.
 */
export const UNIT = 32;

interface Decoder {
  /** Returns the `Unit` number `part` of the block that begins at byte `at`. */
  body: string;
  /** How many weights after the first run the second begins. */
  gap?: number;
}

/** Two runs from the nibbles of `codes`, with `low` and `high` as their top bits. */
function nibbles(scale: string, offset: string, [low, high] = ['vec4u()', 'vec4u()']): string {
  return /* wgsl */ `
  let line = vec2f(${scale}, ${offset});
  return Unit(linear(lowOf(codes) | ${low}, line), linear(highOf(codes) | ${high}, line));`;
}

const FIFTH_BITS: [string, string] = ['fifthBits(shortAt(bits))', 'fifthBits(shortAt(bits + 2))'];

function halves(widen: string): Decoder {
  return {
    body: /* wgsl */ `
  let first = at / 16;
  return Unit(
    ${widen}(weights[first], weights[first + 1]), ${widen}(weights[first + 2], weights[first + 3]));`,
  };
}

function kQuant(codesAt: number, fifthBits: string): Decoder {
  return {
    gap: 32,
    body: /* wgsl */ `
  let header = weights[at / 16];
  let codes = weights[at / 16 + ${codesAt / 16} + part];
  let group = part & 6;
  let fifths = ${fifthBits};
  return Unit(
    linear(lowOf(codes) | topBits(fifths, group, 1), lineInK(header, group)),
    linear(highOf(codes) | topBits(fifths, group + 1, 1), lineInK(header, group + 1)));`,
  };
}

const DECODERS: Record<FormatName, Decoder> = {
  F32: { body: 'return Unit(floatsAt(at / 16), floatsAt(at / 16 + 4));' },
  F16: halves('widenF16'),
  BF16: halves('widenBf16'),
  Q8_0: {
    body: /* wgsl */ `
  let scale = halfAt(at);
  return Unit(signed(bytesAt(at + 2)) * scale, signed(bytesAt(at + 18)) * scale);`,
  },
  Q4_0: { body: `let codes = bytesAt(at + 2); let d = halfAt(at); ${nibbles('d', '-8 * d')}` },
  Q4_1: { body: `let codes = bytesAt(at + 4); ${nibbles('halfAt(at)', 'halfAt(at + 2)')}` },
  Q5_0: {
    body: /* wgsl */ `
  let codes = bytesAt(at + 6);
  let bits = at + 2;
  let d = halfAt(at);
  ${nibbles('d', '-16 * d', FIFTH_BITS)}`,
  },
  Q5_1: {
    body: /* wgsl */ `
  let codes = bytesAt(at + 8);
  let bits = at + 4;
  ${nibbles('halfAt(at)', 'halfAt(at + 2)', FIFTH_BITS)}`,
  },
  Q4_K: kQuant(16, 'vec4u()'),
  Q5_K: kQuant(48, 'weights[at / 16 + 1 + part % 2]'),
  Q6_K: {
    gap: 64,
    body: /* wgsl */ `
  let codes = bytesAt(at + 16 * part);
  let tops = bytesAt(at + 128 + part / 4 * 32 + part % 2 * 16);
  let scaleAt = at + 192 + part / 4 * 8 + part % 4;
  let scales = halfAt(at + 208) * vec2f(signedAt(scaleAt), signedAt(scaleAt + 4));
  return Unit(
    linear(lowOf(codes) | topBits(tops, part & 2, 3), scales.x * vec2f(1, -32)),
    linear(highOf(codes) | topBits(tops, (part & 2) + 4, 3), scales.y * vec2f(1, -32)));`,
  },
  IQ4_NL: { body: 'return levels(bytesAt(at + 2), halfAt(at));' },
  IQ4_XS: {
    body: /* wgsl */ `
  let low = (shortAt(at + 4 + part / 4 * 2) >> (part % 4 * 4)) & 15;
  let top = (shortAt(at + 2) >> (2 * part)) & 3;
  return levels(bytesAt(at + 8 + 16 * part), halfAt(at) * (f32(low + 16 * top) - 32));`,
  },
};

const LEVEL_WORDS = new Uint32Array(Int8Array.from(IQ4_LEVELS).buffer);

const columns = (column: (lane: string) => string): string =>
  `mat4x4f(${[...'xyzw'].map(column).join(', ')})`;

// A run is a mat4x4f, with four consecutive weights in each column. Its codes are the bytes of a vec4u.
const HELPERS = /* wgsl */ `
struct Unit { low: mat4x4f, high: mat4x4f }
var<storage, read> weights: array<vec4u>;

// Sixteen bytes from any even address, since blocks of 18, 22, 34 and 210 bytes are not aligned.
fn bytesAt(at: u32) -> vec4u {
  let a = weights[at / 16];
  let b = weights[at / 16 + 1];
  let by8 = select(a, vec4u(a.zw, b.xy), (at & 8) != 0);
  let rest = select(b.xy, b.zw, (at & 8) != 0);
  let by4 = select(by8, vec4u(by8.yzw, rest.x), (at & 4) != 0);
  let next = vec4u(by4.yzw, select(rest.x, rest.y, (at & 4) != 0));
  return select(by4, (by4 >> vec4u(16)) | (next << vec4u(16)), (at & 2) != 0);
}

fn shortAt(at: u32) -> u32 {
  return (weights[at / 16][at / 4 % 4] >> (at % 4 * 8)) & 0xffff;
}

fn signedAt(at: u32) -> f32 {
  return f32(bitcast<i32>(shortAt(at) << 24) >> 24);
}

// Scales are often subnormal, and unpack2x16float may flush those to zero.
fn half(bits: u32) -> f32 {
  let subnormal = f32(bits & 0x3ff) * select(0x1p-24f, -0x1p-24f, (bits & 0x8000) != 0);
  return select(unpack2x16float(bits).x, subnormal, (bits & 0x7c00) == 0);
}

fn halfAt(at: u32) -> f32 {
  return half(shortAt(at));
}

fn floatsAt(first: u32) -> mat4x4f {
  return mat4x4f(
    bitcast<vec4f>(weights[first]), bitcast<vec4f>(weights[first + 1]),
    bitcast<vec4f>(weights[first + 2]), bitcast<vec4f>(weights[first + 3]));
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

fn bytesOf(word: u32) -> vec4u {
  return (vec4u(word) >> vec4u(0, 8, 16, 24)) & vec4u(255);
}

fn lowOf(codes: vec4u) -> vec4u {
  return codes & vec4u(0x0f0f0f0f);
}

fn highOf(codes: vec4u) -> vec4u {
  return lowOf(codes >> vec4u(4));
}

// The bits of each byte that a shift and a mask pick, placed above a nibble.
fn topBits(bytes: vec4u, shift: u32, mask: u32) -> vec4u {
  return ((bytes >> vec4u(shift)) & vec4u(mask * 0x01010101)) << vec4u(4);
}

// Bit i goes above the nibble of byte i. The product puts each of four bits in a byte of its own.
fn fifthBits(bits: u32) -> vec4u {
  return topBits(((vec4u(bits) >> vec4u(0, 4, 8, 12)) & vec4u(15)) * 0x00204081, 0, 1);
}

// line.x * code + line.y
fn linear(codes: vec4u, line: vec2f) -> mat4x4f {
  return ${columns((lane) => `fma(vec4f(bytesOf(codes.${lane})), line.xxxx, line.yyyy)`)};
}

fn signed(codes: vec4u) -> mat4x4f {
  return linear(codes ^ vec4u(0x80808080), vec2f(1, -128));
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
  let codes = bytesOf(word);
  let isOdd = (codes & vec4u(4)) != vec4u();
  let words = select(
    select(vec4u(${LEVEL_WORDS[0]}), vec4u(${LEVEL_WORDS[1]}), isOdd),
    select(vec4u(${LEVEL_WORDS[2]}), vec4u(${LEVEL_WORDS[3]}), isOdd),
    codes >= vec4u(8));
  return vec4f(bitcast<vec4i>(words << (24 - codes % 4 * 8)) >> vec4u(24));
}

fn levels(codes: vec4u, scale: f32) -> Unit {
  let low = lowOf(codes);
  let high = highOf(codes);
  return Unit(
    ${columns((lane) => `fourLevels(low.${lane})`)} * scale,
    ${columns((lane) => `fourLevels(high.${lane})`)} * scale);
}`;

/**
 * For each format F, `decodeF(row, unit)` gives a unit of the row that begins at that byte, and
 * `runsOfF(unit)` the columns at which its two runs begin.
 */
export function formatsWgsl(formats: FormatName[]): string {
  const decoders = formats.map((name) => {
    const { body, gap = 16 } = DECODERS[name];
    const { weights, bytes } = FORMATS[name];
    // A unit of floats counts as a block.
    const [units, blockBytes] = weights === 1 ? [1, UNIT * bytes] : [weights / UNIT, bytes];
    return /* wgsl */ `
fn decode${name}(row: u32, unit: u32) -> Unit {
  let at = row + unit / ${units} * ${blockBytes};
  let part = unit % ${units};
  ${body}
}

fn runsOf${name}(unit: u32) -> vec2u {
  return unit / ${gap / 16} * ${2 * gap} + unit % ${gap / 16} * 16 + vec2u(0, ${gap});
}`;
  });
  return HELPERS + decoders.join('\n');
}
