// Quantised weights times 8-bit activations. The sums over a span are exact integers, and are scaled
// in one way, so a token gets the same bits alone as in a tile.
import { blockBytes, TOKEN_STRIDE, TWO_TO_102, wordsAt } from './activations';
import {
  BYTE_OFFSETS,
  FIFTH_BITS,
  IQ4_CODES,
  NIBBLES,
  ONES,
  SIGNED_HALF_FIELDS,
  TOP_PAIRS,
} from './addresses';
import {
  codeBits,
  groupSteps,
  hasMinimums,
  hasTable,
  hasWideCodes,
  hasWideSums,
  headerBytes,
  Q5_1,
  Q5_K,
  Q6_K,
  Q8_0,
  runSteps,
  spanBlocks,
  storedBits,
} from './formats';
import { lookUp, madd, normalHalves, storePair } from './lanes';

/** `multiplyPanel` keeps [4][8] integers this far after its floats. */
export const TOTALS: usize = 128;

// @specialise Q4_K, Q6_K, Q5_K, Q8_0, Q4_0, Q4_1, Q5_0, Q5_1, IQ4_NL, IQ4_XS
export function multiplyToken(format: i32, at: usize, inputs: usize, x: usize, to: usize): void {
  multiplyPanel(format, false, at, inputs, x, to);
}

// @specialise Q4_K, Q6_K, Q5_K, Q8_0, Q4_0, Q4_1, Q5_0, Q5_1, IQ4_NL, IQ4_XS
export function multiplyTile(format: i32, at: usize, inputs: usize, x: usize, to: usize): void {
  multiplyPanel(format, true, at, inputs, x, to);
}

/**
 * A panel times one token, or a tile of four, added to the [4][8] floats at `to`. The integers after
 * them must be zeros, and are left so. More tokens than four would not fit x64's registers.
 */
// @inline
function multiplyPanel(
  format: i32,
  isTile: bool,
  at: usize,
  inputs: usize,
  x: usize,
  to: usize,
): void {
  const nibbles = v128.load(NIBBLES);
  const other = otherConstant(format);
  const end = x + (inputs / 32) * blockBytes(format);
  do {
    const span = at;
    const first = x;
    let scales = span + (hasMinimums(format) ? 32 : 16);
    at += headerBytes(format);
    do {
      let a0 = other,
        b0 = other,
        a1 = other,
        b1 = other,
        a2 = other,
        b2 = other,
        a3 = other,
        b3 = other;
      let codesA = other,
        codesB = other,
        uppers = other;
      // Wide codes take each step in two turns: its even bytes, and then its odd ones.
      // @unroll
      for (let turn = 0; turn < 16; turn++) {
        const step = turn >> 1;
        if (turn % 2 === 0) {
          const packed = v128.load(at + (format === Q8_0 ? 32 : 16) * step);
          if (step % runSteps(format) === 0) uppers = uppersAt(format, at, step);
          codesA = codesOf(format, false, step, packed, uppers, nibbles, other);
          codesB =
            format === Q8_0
              ? v128.load(at, 32 * step + 16)
              : codesOf(format, true, step, packed, uppers, nibbles, other);
        }
        if (turn % 2 === 0 || hasWideCodes(format)) {
          const a = bytesOf(format, codesA, turn % 2);
          const b = bytesOf(format, codesB, turn % 2);
          const isFirst = turn % (2 * sumSteps(format)) === 0;
          const start = wordsAt(format) + 4 * (step / groupSteps(format));
          let four = inputsAt(format, x, turn, 0);
          if (isFirst) b0 = a0 = startAt(format, x + start, 0);
          a0 = dot(format, four, a, a0);
          b0 = dot(format, four, b, b0);
          if (isTile) {
            four = inputsAt(format, x, turn, TOKEN_STRIDE);
            if (isFirst) b1 = a1 = startAt(format, x + start, TOKEN_STRIDE);
            a1 = dot(format, four, a, a1);
            b1 = dot(format, four, b, b1);
            four = inputsAt(format, x, turn, 2 * TOKEN_STRIDE);
            if (isFirst) b2 = a2 = startAt(format, x + start, 2 * TOKEN_STRIDE);
            a2 = dot(format, four, a, a2);
            b2 = dot(format, four, b, b2);
            four = inputsAt(format, x, turn, 3 * TOKEN_STRIDE);
            if (isFirst) b3 = a3 = startAt(format, x + start, 3 * TOKEN_STRIDE);
            a3 = dot(format, four, a, a3);
            b3 = dot(format, four, b, b3);
          }
          // No address is so low. A branch that needs the sums makes compilers work them out where
          // they stand; they would otherwise do all of a block's loads first, and spill them.
          if ((isTile || turn % 4 === 2) && x === turn) {
            storePair(to, a0, b0);
            if (isTile) storePair(to, v128.bitselect(a1, a2, a3), v128.bitselect(b1, b2, b3));
            unreachable();
          }
        }
        if ((turn + 1) % (2 * sumSteps(format)) === 0) {
          const scaleA = runScales(format, span, scales, step, false);
          const scaleB = runScales(format, span, scales, step, true);
          endRun(format, step, to, a0, b0, scaleA, scaleB, span, x);
          if (isTile) {
            endRun(format, step, to + 32, a1, b1, scaleA, scaleB, span, x + TOKEN_STRIDE);
            endRun(format, step, to + 64, a2, b2, scaleA, scaleB, span, x + 2 * TOKEN_STRIDE);
            endRun(format, step, to + 96, a3, b3, scaleA, scaleB, span, x + 3 * TOKEN_STRIDE);
          }
          if ((step + 1) % groupSteps(format) === 0) scales += 8;
        }
      }
      at += 32 * storedBits(format);
      x += blockBytes(format);
    } while (spanBlocks(format) > 1 && x < first + 8 * blockBytes(format));
    if (spanBlocks(format) > 1) endSpan(format, isTile ? 4 : 1, span, first, to);
  } while (x < end);
}

/** What a format needs beside the mask of a nibble: that of its upper bits, or its table. */
function otherConstant(format: i32): v128 {
  return v128.load(hasTable(format) ? IQ4_CODES : format === Q6_K ? TOP_PAIRS : FIFTH_BITS);
}

function uppersAt(format: i32, block: usize, step: i32): v128 {
  if (codeBits(format) !== 5 && format !== Q6_K) return i32x4.splat(0);
  return v128.load(block + 128 + 16 * (step / runSteps(format)));
}

/** One side of a step, a byte for each code. */
function codesOf(
  format: i32,
  isSideB: bool,
  step: i32,
  packed: v128,
  uppers: v128,
  nibbles: v128,
  other: v128,
): v128 {
  if (format === Q8_0) return packed;
  const low = v128.and(isSideB ? i16x8.shr_u(packed, 4) : packed, nibbles);
  if (hasTable(format)) return lookUp(other, low);
  if (codeBits(format) === 4) return low;
  const left = (isSideB ? 0 : 4) - (step % runSteps(format)) * (codeBits(format) - 4);
  const moved =
    left === 0 ? uppers : left > 0 ? i16x8.shl(uppers, left) : i16x8.shr_u(uppers, -left);
  return v128.or(low, v128.and(moved, other));
}

function bytesOf(format: i32, codes: v128, isOdd: i32): v128 {
  if (!hasWideCodes(format)) return codes;
  return i16x8.shr_s(isOdd ? codes : i16x8.shl(codes, 8), 8);
}

function inputsAt(format: i32, x: usize, turn: i32, token: usize): v128 {
  return v128.load32_splat(x + (token + (hasWideCodes(format) ? 4 : 2) * turn));
}

function startAt(format: i32, at: usize, token: usize): v128 {
  const isOffset = !hasMinimums(format) && (HAS_DOT || codeBits(format) < 8);
  return isOffset ? v128.load32_splat(at + token) : i32x4.splat(0);
}

function dot(format: i32, x: v128, codes: v128, sums: v128): v128 {
  if (HAS_DOT) return i32x4.relaxed_dot_i8x16_i7x16_add_s(x, codes, sums);
  if (hasWideSums(format)) return i32x4.add(sums, i32x4.dot_i16x8_s(x, codes));
  if (ASC_FEATURE_RELAXED_SIMD) return i16x8.add(sums, i16x8.relaxed_dot_i8x16_i7x16_s(x, codes));
  return i16x8.add(sums, i16x8.mul(x, codes));
}

/** The steps of a run, whose sums cannot overflow. */
function sumSteps(format: i32): i32 {
  return !HAS_DOT && (format === Q5_1 || format === Q5_K) ? 4 : groupSteps(format);
}

/** What one side's sums are multiplied by: their group's integers, or a lone block's floats. */
function runScales(format: i32, span: usize, scales: usize, step: i32, isSideB: bool): v128 {
  if (spanBlocks(format) === 1) return step === 7 ? halvesAt(span, isSideB) : i32x4.splat(0);
  const eight = v128.load8x8_s(scales);
  if (!hasWideSums(format)) return interleave(eight, eight, isSideB);
  return isSideB ? i32x4.extend_high_i16x8_s(eight) : i32x4.extend_low_i16x8_s(eight);
}

/** Adds one token's run to its integers. The last run of a lone block goes on into the floats. */
function endRun(
  format: i32,
  step: i32,
  to: usize,
  a: v128,
  b: v128,
  scaleA: v128,
  scaleB: v128,
  span: usize,
  x: usize,
): void {
  const isLone = spanBlocks(format) === 1;
  if (!hasWideSums(format)) {
    const ones = isLone ? v128.load(ONES) : a;
    a = i32x4.dot_i16x8_s(a, isLone ? ones : scaleA);
    b = i32x4.dot_i16x8_s(b, isLone ? ones : scaleB);
  } else if (!isLone) {
    a = i32x4.mul(a, scaleA);
    b = i32x4.mul(b, scaleB);
  }
  if (!isLone || step >= sumSteps(format)) {
    a = i32x4.add(a, v128.load(to, TOTALS));
    b = i32x4.add(b, v128.load(to, TOTALS + 16));
  }
  if (!isLone || step < 7) return storePair(to + TOTALS, a, b);
  const sums = hasMinimums(format) ? v128.load32_splat(x + wordsAt(format)) : a;
  addSpan(format, to, a, b, sums, sums, scaleA, scaleB, span, x);
}

/** The minimums of a span count as their multiples times the sums of the activations. */
function endSpan(format: i32, tokens: i32, span: usize, x: usize, to: usize): void {
  const none = i32x4.splat(0);
  const scaleA = halvesAt(span, false);
  const scaleB = halvesAt(span, true);
  let a0 = none,
    b0 = none,
    a1 = none,
    b1 = none,
    a2 = none,
    b2 = none,
    a3 = none,
    b3 = none;
  // @unroll
  for (let pair = 0; pair < 4; pair++) {
    if (hasMinimums(format)) {
      const first = v128.load8x8_s(span, 96 + 16 * pair);
      const second = v128.load8x8_s(span, 104 + 16 * pair);
      const a = interleave(first, second, false);
      const b = interleave(first, second, true);
      const sums = x + 2 * pair * blockBytes(format) + wordsAt(format);
      let two = v128.load32_splat(sums);
      a0 = i32x4.add(a0, i32x4.dot_i16x8_s(a, two));
      b0 = i32x4.add(b0, i32x4.dot_i16x8_s(b, two));
      if (tokens > 1) {
        two = v128.load32_splat(sums, TOKEN_STRIDE);
        a1 = i32x4.add(a1, i32x4.dot_i16x8_s(a, two));
        b1 = i32x4.add(b1, i32x4.dot_i16x8_s(b, two));
        two = v128.load32_splat(sums, 2 * TOKEN_STRIDE);
        a2 = i32x4.add(a2, i32x4.dot_i16x8_s(a, two));
        b2 = i32x4.add(b2, i32x4.dot_i16x8_s(b, two));
        two = v128.load32_splat(sums, 3 * TOKEN_STRIDE);
        a3 = i32x4.add(a3, i32x4.dot_i16x8_s(a, two));
        b3 = i32x4.add(b3, i32x4.dot_i16x8_s(b, two));
      }
      // As in `multiplyPanel`.
      if (x === 16 + pair) {
        storePair(to, a0, b0);
        storePair(to, v128.bitselect(a1, a2, a3), v128.bitselect(b1, b2, b3));
        unreachable();
      }
    }
  }
  // @unroll
  for (let token = 0; token < 4; token++) {
    if (token < tokens) {
      const own = to + 32 * token;
      const a = token === 0 ? a0 : token === 1 ? a1 : token === 2 ? a2 : a3;
      const b = token === 0 ? b0 : token === 1 ? b1 : token === 2 ? b2 : b3;
      const totalA = v128.load(own, TOTALS);
      const totalB = v128.load(own, TOTALS + 16);
      addSpan(format, own, totalA, totalB, a, b, scaleA, scaleB, span, x + token * TOKEN_STRIDE);
      storePair(own + TOTALS, none, none);
    }
  }
}

function addSpan(
  format: i32,
  to: usize,
  totalA: v128,
  totalB: v128,
  offsetsA: v128,
  offsetsB: v128,
  scaleA: v128,
  scaleB: v128,
  span: usize,
  x: usize,
): void {
  let a = f32x4.mul(f32x4.convert_i32x4_s(totalA), scaleA);
  let b = f32x4.mul(f32x4.convert_i32x4_s(totalB), scaleB);
  if (hasMinimums(format)) {
    a = madd(f32x4.convert_i32x4_s(offsetsA), halvesAt(span + 16, false), a);
    b = madd(f32x4.convert_i32x4_s(offsetsB), halvesAt(span + 16, true), b);
  }
  const xScale = v128.load32_splat(x + wordsAt(format), 8);
  storePair(to, madd(a, xScale, v128.load(to)), madd(b, xScale, v128.load(to, 16)));
}

/** One side of a span's scales or minimums, as 2^-102 times their values. */
function halvesAt(at: usize, isSideB: bool): v128 {
  const words = v128.load(at);
  return normalHalves(isSideB ? words : i32x4.shl(words, 16), v128.load(SIGNED_HALF_FIELDS));
}

function interleave(first: v128, second: v128, isSideB: bool): v128 {
  if (isSideB) return v128.shuffle<i16>(first, second, 4, 12, 5, 13, 6, 14, 7, 15);
  return v128.shuffle<i16>(first, second, 0, 8, 1, 9, 2, 10, 3, 11);
}

/** Turns a panel into a float32 one. */
export function dequantisePanel(format: i32, at: usize, inputs: usize, to: usize): void {
  const bits = codeBits(format);
  const offset = f32x4.splat(hasMinimums(format) ? 0 : f32(1 << (bits - 1)));
  // Codes of 8 bits may be signed here.
  const flip = bits === 8 ? v128.xor(v128.load(BYTE_OFFSETS), i8x16.splat(-128)) : i32x4.splat(0);
  for (const end = to + inputs * 32; to < end;) {
    const span = at;
    at += headerBytes(format);
    for (let block = 0; block < spanBlocks(format); block++, at += 32 * storedBits(format)) {
      for (let step = 0; step < 8; step++, to += 128) {
        const group = (8 * block + step) / groupSteps(format);
        for (let side = 0; side < 2; side++) {
          const multiples = span + (hasMinimums(format) ? 32 : 16) + 8 * group + 4 * side;
          const scale = scaledBy(format, span, multiples, side);
          const minimum = hasMinimums(format)
            ? scaledBy(format, span + 16, multiples + 64, side)
            : f32x4.splat(0);
          const packed = v128.load(at + (format === Q8_0 ? 32 * step + 16 * side : 16 * step));
          const uppers = uppersAt(format, at, step);
          const codes = codesOf(
            format,
            side > 0,
            step,
            packed,
            uppers,
            v128.load(NIBBLES),
            otherConstant(format),
          );
          // @unroll
          for (let input = 0; input < 4; input++) {
            const code = v128.and(i32x4.shr_u(v128.xor(codes, flip), 8 * input), i32x4.splat(255));
            const value = f32x4.mul(f32x4.sub(f32x4.convert_i32x4_s(code), offset), scale);
            v128.store(to + 16 * side, f32x4.add(value, minimum), 32 * input);
          }
        }
      }
    }
  }
}

function scaledBy(format: i32, halves: usize, multiples: usize, side: i32): v128 {
  const own = f32x4.mul(halvesAt(halves, side > 0), f32x4.splat(TWO_TO_102));
  if (spanBlocks(format) === 1) return own;
  return f32x4.mul(own, f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(v128.load8x8_s(multiples))));
}
