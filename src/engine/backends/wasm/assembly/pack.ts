// Moves rows of weights, as a file has them, into the panels of formats.ts.
import { ABSURD_SCALE, BYTE_OFFSETS } from './addresses';
import {
  F32,
  hasMinimums,
  headerBytes,
  IQ4_XS,
  isFloat,
  panelBytes,
  Q4_K,
  Q5_K,
  Q6_K,
  Q8_0,
  runSteps,
  spanBlocks,
  storedBits,
} from './formats';
import { storePair, upperHalves } from './lanes';

@unmanaged
export class Packing {
  format: i32;
  inputs: usize;
  rows: usize;
  rowBytes: usize;
  panels: usize;
}

export function packPanel(job: Packing, panel: usize, scratch: usize): void {
  const format = job.format;
  const rowBytes = job.rowBytes;
  const from = job.rows + panel * 8 * rowBytes;
  const to = job.panels + panel * panelBytes(format, job.inputs);
  if (isFloat(format)) packFloats(format, from, rowBytes, to);
  else packBlocks(format, from, rowBytes, job.inputs, to, scratch);
}

function packBlocks(
  format: i32,
  from: usize,
  rowBytes: usize,
  inputs: usize,
  to: usize,
  scratch: usize,
): void {
  const blocks = spanBlocks(format);
  const spanBytes = rowBytes / (inputs / (32 * blocks));
  for (const end = from + rowBytes; from < end; from += spanBytes) {
    packFloatScales(from + (format === Q6_K ? 208 : 0), rowBytes, to);
    if (hasMinimums(format)) packFloatScales(from + 2, rowBytes, to + 16);
    if (blocks > 1) packScales(format, from, rowBytes, to + (hasMinimums(format) ? 32 : 16));
    to += headerBytes(format);
    for (let block = 0; block < blocks; block++) {
      for (let part: usize = 0; part < 4; part++) {
        const rows = from + (part & 1) * 4 * rowBytes;
        const half = i32(part >> 1);
        transposeCodes(format, rows, rowBytes, block, half, scratch + half * 128 + (part & 1) * 16);
      }
      packCodes(format, scratch, to);
      to += 32 * storedBits(format);
    }
  }
}

function packFloats(format: i32, from: usize, rowBytes: usize, to: usize): void {
  if (format !== F32) {
    for (let at: usize = 0; at < rowBytes; at += 2) packHalves(from + at, rowBytes, to + at * 8);
    return;
  }
  for (let at: usize = 0; at < rowBytes; at += 4) {
    // @unroll
    for (let row = 0; row < 8; row++) {
      store<u32>(to + at * 8, load<u32>(from + row * rowBytes + at), row * 4);
    }
  }
}

function packHalves(from: usize, rowBytes: usize, to: usize): void {
  // @unroll
  for (let row = 0; row < 8; row++) {
    store<u16>(to, load<u16>(from + row * rowBytes), (row % 4) * 4 + (row / 4) * 2);
  }
}

/**
 * A float16 scale is often subnormal, which takes time to read. With an exponent that is 10 higher,
 * every one under 128 is normal, and exactly the same number.
 */
function packFloatScales(from: usize, rowBytes: usize, to: usize): void {
  packHalves(from, rowBytes, to);
  const words = v128.load(to);
  v128.store(to, v128.or(i32x4.shr_u(normalised(i32x4.shl(words, 16)), 16), normalised(words)));
}

function normalised(upper: v128): v128 {
  const magnitude = f32x4.abs(upperHalves(upper));
  if (v128.any_true(f32x4.ge(magnitude, f32x4.splat(128)))) store<i32>(ABSURD_SCALE, 1);
  const fields = i32x4.max_s(i32x4.sub(magnitude, i32x4.splat(102 << 23)), i32x4.splat(0));
  return v128.or(i32x4.shl(fields, 3), v128.and(upper, i32x4.splat(0x80000000)));
}

/** Q4_K and Q5_K subtract their minimums, so those multiples are negated. */
function packScales(format: i32, from: usize, rowBytes: usize, to: usize): void {
  for (const end = to + 8; to < end; to++, from += rowBytes) {
    // @unroll
    for (let group = 0; group < 8; group++) {
      if (format === Q6_K) {
        store<u8>(to, load<u8>(from, 192 + group), 8 * group);
        store<u8>(to, load<u8>(from, 200 + group), 64 + 8 * group);
      } else if (format === IQ4_XS) {
        const top = (i32(load<u16>(from, 2)) >> (2 * group)) & 3;
        store<u8>(to, ((load<i32>(from, 4) >> (4 * group)) & 15) + 16 * top - 32, 8 * group);
      } else {
        const scale: i32 = load<u8>(from, 4 + (group % 4));
        const minimum: i32 = load<u8>(from, 8 + (group % 4));
        const low: i32 = group < 4 ? 0 : load<u8>(from, 8 + group);
        store<u8>(to, group < 4 ? scale & 63 : (low & 15) + 16 * (scale >> 6), 8 * group);
        store<u8>(
          to,
          -(group < 4 ? minimum & 63 : (low >> 4) + 16 * (minimum >> 6)),
          64 + 8 * group,
        );
      }
    }
  }
}

/** Sixteen codes of each of four rows become four steps of one side, a byte for each code. */
function transposeCodes(
  format: i32,
  rows: usize,
  rowBytes: usize,
  block: i32,
  half: i32,
  to: usize,
): void {
  const r0 = codesAt(format, rows, block, half);
  const r1 = codesAt(format, rows + rowBytes, block, half);
  const r2 = codesAt(format, rows + 2 * rowBytes, block, half);
  const r3 = codesAt(format, rows + 3 * rowBytes, block, half);
  const early01 = v128.shuffle<i32>(r0, r1, 0, 4, 1, 5);
  const early23 = v128.shuffle<i32>(r2, r3, 0, 4, 1, 5);
  const late01 = v128.shuffle<i32>(r0, r1, 2, 6, 3, 7);
  const late23 = v128.shuffle<i32>(r2, r3, 2, 6, 3, 7);
  v128.store(to, v128.shuffle<i64>(early01, early23, 0, 2));
  v128.store(to, v128.shuffle<i64>(early01, early23, 1, 3), 32);
  v128.store(to, v128.shuffle<i64>(late01, late23, 0, 2), 64);
  v128.store(to, v128.shuffle<i64>(late01, late23, 1, 3), 96);
}

/** One half of one block of a span. weights/formats.ts says where the bits are. */
function codesAt(format: i32, span: usize, block: i32, half: i32): v128 {
  const own = span + 16 * half;
  if (format === Q4_K) return bitsAt(own + 16 + 32 * (block >> 1), 4 * (block & 1), 15);
  if (format === Q6_K) {
    const low = bitsAt(own + 64 * (block >> 2) + 32 * (block & 1), 2 * (block & 2), 15);
    return withUpper(low, bitsAt(own + 128 + 32 * (block >> 2), 2 * (block & 3), 3));
  }
  if (format === Q5_K) {
    const low = bitsAt(own + 48 + 32 * (block >> 1), 4 * (block & 1), 15);
    return withUpper(low, bitsAt(own + 16, block, 1));
  }
  if (format === Q8_0) return v128.xor(v128.load(own, 2), v128.load(BYTE_OFFSETS));
  if (format === IQ4_XS) return bitsAt(span + 8 + 16 * block, 4 * half, 15);
  const codes = span + (hasMinimums(format) ? 4 : 2);
  if (storedBits(format) === 4) return bitsAt(codes, 4 * half, 15);
  const two = v128.load16_splat(codes + 2 * half);
  const bytes = v128.shuffle<u8>(two, two, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1);
  const masks = i32x4(0x08040201, 0x80402010, 0x08040201, 0x80402010);
  const fifth = i8x16.min_u(v128.and(bytes, masks), i8x16.splat(1));
  return withUpper(bitsAt(codes + 4, 4 * half, 15), fifth);
}

function bitsAt(at: usize, shift: i32, mask: i8): v128 {
  return v128.and(i16x8.shr_u(v128.load(at), shift), i8x16.splat(mask));
}

function withUpper(low: v128, upper: v128): v128 {
  return v128.or(low, i16x8.shl(upper, 4));
}

/** The upper bits of a run of 5- or 6-bit codes fill one vector, the first step lowest. */
function packCodes(format: i32, codes: usize, to: usize): void {
  const bits = storedBits(format);
  const run = runSteps(format);
  let uppers = to + 128;
  let gathered = i32x4.splat(0);
  for (let step = 0; step < 8; step++, codes += 32, to += 16) {
    if (bits === 8) {
      storePair(to + 16 * step, v128.load(codes), v128.load(codes, 16));
      continue;
    }
    v128.store(to, withUpper(bitsAt(codes, 0, 15), bitsAt(codes + 16, 0, 15)));
    if (bits === 4) continue;
    const upper = withUpper(bitsAt(codes, 4, 15), bitsAt(codes + 16, 4, 15));
    gathered = v128.or(gathered, i16x8.shl(upper, (step & (run - 1)) * (bits - 4)));
    if (((step + 1) & (run - 1)) > 0) continue;
    v128.store(uppers, gathered);
    gathered = i32x4.splat(0);
    uppers += 16;
  }
}
