// Quantised weights times 8-bit activations. The sums of a group are exact, and are scaled in one
// order whatever the kernel, so a token gets the same bits alone as in a tile.
import {
  BYTE_MASK,
  FIFTH_BITS,
  IQ4_CODES,
  NIBBLES,
  ONES,
  SIXTEENS,
  TOP_PAIRS,
} from './addresses';
import {
  codeBits,
  groupSteps,
  hasMinimums,
  hasTable,
  runSteps,
  spanBlocks,
  storedBits,
} from './formats';
import { largest, lookUp, madd, sumOf, upperHalves } from './lanes';

/** Whether the processor adds four products into 32 bits in one instruction. The build sets it. */
declare const HAS_DOT: bool;

/** A block of activations: 32 codes, their scale, their sum, and the sums of its two halves. */
const BLOCK_BYTES: usize = 48;
const SCALE: usize = 32;
const SUM: usize = 36;
/** Fixed, so that a tile reaches its four tokens from one register. It holds 32,768 inputs. */
export const TOKEN_STRIDE: usize = 1024 * BLOCK_BYTES + 1088;

/** A step of an unpacked panel has a vector for each side; a group ends with scales and minimums. */
const STEP_BYTES: usize = 32;
const SCALES_BYTES: usize = 64;

export function quantiseRow(from: usize, inputs: usize, to: usize): void {
  // Adding 1.5 * 2^23 rounds a float, and leaves the integer in its low bits.
  const rounder = f32x4.splat(12582912);
  for (const end = from + inputs * 4; from < end; from += 128, to += BLOCK_BYTES) {
    let peaks = f32x4.splat(1e-30);
    let total = f32x4.splat(0);
    // @unroll
    for (let at = 0; at < 8; at++) {
      const values = v128.load(from, at * 16);
      peaks = f32x4.pmax(peaks, f32x4.abs(values));
      total = f32x4.add(total, values);
    }
    peaks = largest(peaks);
    const inverse = f32x4.div(f32x4.splat(127), peaks);
    // A NaN must not be rounded away, and so it goes into the scale.
    const scale = f32x4.extract_lane(peaks, 0) / 127 + 0 * sumOf(total);
    let whole = 0;
    // @unroll
    for (let half = 0; half < 2; half++) {
      const c0 = rounded(from + half * 64, inverse, rounder);
      const c1 = rounded(from + half * 64 + 16, inverse, rounder);
      const c2 = rounded(from + half * 64 + 32, inverse, rounder);
      const c3 = rounded(from + half * 64 + 48, inverse, rounder);
      const codes = i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(c0, c1), i16x8.narrow_i32x4_s(c2, c3));
      v128.store(to, codes, half * 16);
      let sums = i32x4.add(i32x4.add(c0, c1), i32x4.add(c2, c3));
      sums = i32x4.add(sums, v128.shuffle<i32>(sums, sums, 2, 3, 0, 1));
      const sum = i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1);
      store<f32>(to, scale * f32(sum), SUM + 4 + half * 4);
      whole += sum;
    }
    store<f32>(to, scale, SCALE);
    store<f32>(to, scale * f32(whole), SUM);
  }
}

// @inline
function rounded(at: usize, inverse: v128, rounder: v128): v128 {
  return i32x4.sub(f32x4.add(f32x4.mul(v128.load(at), inverse), rounder), rounder);
}

/** Adds a step's products to `sums`. Codes are under 128, where all processors agree. */
// @inline
function dot(x: v128, codes: v128, sums: v128, isFirst: bool): v128 {
  if (HAS_DOT) return i32x4.relaxed_dot_i8x16_i7x16_add_s(x, codes, isFirst ? i32x4.splat(0) : sums);
  let pairs: v128;
  if (ASC_FEATURE_RELAXED_SIMD) {
    pairs = i16x8.relaxed_dot_i8x16_i7x16_s(x, codes);
  } else {
    const even = i16x8.mul(i16x8.shr_s(i16x8.shl(x, 8), 8), i16x8.shr_u(i16x8.shl(codes, 8), 8));
    pairs = i16x8.add(even, i16x8.mul(i16x8.shr_s(x, 8), i16x8.shr_u(codes, 8)));
  }
  return isFirst ? pairs : i16x8.add(sums, pairs);
}

/** Adds a run's sums to the 32-bit `total`. The upper digits of 8-bit codes count 16 times. */
// @inline
function widen(sums: v128, total: v128, isFirst: bool, isUpper: bool): v128 {
  let wide = sums;
  if (!HAS_DOT) wide = i32x4.dot_i16x8_s(sums, v128.load(isUpper ? SIXTEENS : ONES));
  else if (isUpper) wide = i32x4.shl(sums, 4);
  return isFirst ? wide : i32x4.add(total, wide);
}

/** With 32-bit sums, a whole group is one run. */
// @inline
function sumSteps(bits: i32): i32 {
  return HAS_DOT ? groupSteps(bits) : runSteps(bits);
}

// @inline
function sumAt(bits: i32, block: usize, step: i32): v128 {
  return v128.load32_splat(block + SUM + (bits === 6 ? 4 + 4 * (step / 4) : 0));
}

// @inline
function addGroup(output: v128, total: v128, x: v128, xSum: v128, scale: v128, minimum: v128): v128 {
  return f32x4.add(output, madd(f32x4.convert_i32x4_s(total), f32x4.mul(x, scale), f32x4.mul(xSum, minimum)));
}

/** One byte of each word of a block's scales. */
// @inline
function scaleByte(scales: v128, byte: i32, isSigned: bool): v128 {
  if (isSigned) return f32x4.convert_i32x4_s(i32x4.shr_s(i32x4.shl(scales, 24 - 8 * byte), 24));
  const low = byte === 0 ? scales : i32x4.shr_u(scales, 8 * byte);
  return f32x4.convert_i32x4_s(byte === 3 ? low : v128.and(low, v128.load(BYTE_MASK)));
}

// @inline
function shifted(bits: v128, left: i32): v128 {
  return left === 0 ? bits : left > 0 ? i16x8.shl(bits, left) : i16x8.shr_u(bits, -left);
}

/**
 * Reads a panel once. For one token it multiplies as it goes, and adds to the 8 floats at `to`. For
 * `isUnpacking` it writes there a byte for each code, and float scales, for `multiplyTile`.
 */
// @inline
export function readPanel(
  format: i32,
  isUnpacking: bool,
  at: usize,
  inputs: usize,
  x: usize,
  to: usize,
): void {
  const bits = codeBits(format);
  const hasScales = spanBlocks(format) > 1;
  const nibbles = v128.load(NIBBLES);
  const upperMask = v128.load(bits === 5 ? FIFTH_BITS : TOP_PAIRS);
  const upperTable = v128.and(i16x8.shr_u(v128.load(IQ4_CODES), 4), nibbles);
  const lowerTable = v128.and(v128.load(IQ4_CODES), nibbles);
  const middle = f32x4.splat(f32(-(1 << (bits - 1))));
  let outA = v128.load(to);
  let outB = v128.load(to, 16);
  const end = x + (inputs / 32) * BLOCK_BYTES;
  do {
    const spanA = upperHalves(i32x4.shl(v128.load(at), 16));
    const spanB = upperHalves(v128.load(at));
    let floorA = hasMinimums(format) ? upperHalves(i32x4.shl(v128.load(at, 16), 16)) : middle;
    let floorB = hasMinimums(format) ? upperHalves(v128.load(at, 16)) : middle;
    if (hasMinimums(format) && hasScales) {
      floorA = f32x4.neg(floorA);
      floorB = f32x4.neg(floorB);
    }
    at += hasMinimums(format) ? 32 : 16;
    const spanEnd = x + spanBlocks(format) * BLOCK_BYTES;
    do {
      const codes = at + (hasScales ? 16 : 0);
      let sumA = nibbles, sumB = nibbles, highA = nibbles, highB = nibbles;
      let totalA = nibbles, totalB = nibbles, uppers = nibbles;
      // @unroll
      for (let step = 0; step < 8; step++) {
        const packed = v128.load(codes, 16 * step);
        let a = v128.and(packed, nibbles);
        let b = v128.and(i16x8.shr_u(packed, 4), nibbles);
        let upperA = a, upperB = b;
        if (hasTable(format)) {
          upperA = lookUp(upperTable, a);
          upperB = lookUp(upperTable, b);
          a = lookUp(lowerTable, a);
          b = lookUp(lowerTable, b);
        } else if (bits === 8) {
          uppers = v128.load(codes, 128 + 16 * step);
          upperA = v128.and(uppers, nibbles);
          upperB = v128.and(i16x8.shr_u(uppers, 4), nibbles);
        } else if (bits > 4) {
          const place = step % runSteps(bits);
          if (place === 0) uppers = v128.load(codes + 128 + 16 * (step / runSteps(bits)));
          a = v128.or(a, v128.and(shifted(uppers, 4 - place * (bits - 4)), upperMask));
          b = v128.or(b, v128.and(shifted(uppers, -place * (bits - 4)), upperMask));
        }

        const inGroup = step % groupSteps(bits);
        if (isUnpacking) {
          v128.store(to + inGroup * STEP_BYTES, a);
          v128.store(to + inGroup * STEP_BYTES, b, 16);
          if (bits === 8) {
            v128.store(to, upperA, (8 + step) * STEP_BYTES);
            v128.store(to, upperB, (8 + step) * STEP_BYTES + 16);
          }
        } else {
          const four = v128.load32_splat(x, 4 * step);
          const isFirst = step % sumSteps(bits) === 0;
          sumA = dot(four, a, sumA, isFirst);
          sumB = dot(four, b, sumB, isFirst);
          if (bits === 8) {
            highA = dot(four, upperA, highA, isFirst);
            highB = dot(four, upperB, highB, isFirst);
          }
          if ((step + 1) % sumSteps(bits) === 0) {
            totalA = widen(sumA, totalA, inGroup < sumSteps(bits), false);
            totalB = widen(sumB, totalB, inGroup < sumSteps(bits), false);
          }
        }

        if (inGroup === groupSteps(bits) - 1) {
          let scaleA = spanA, scaleB = spanB, minimumA = floorA, minimumB = floorB;
          if (hasScales) {
            const scales = v128.load(at);
            const byte = 2 * (step / groupSteps(bits));
            scaleA = f32x4.mul(spanA, scaleByte(scales, byte, !hasMinimums(format)));
            scaleB = f32x4.mul(spanB, scaleByte(scales, byte + 1, !hasMinimums(format)));
            if (hasMinimums(format)) {
              minimumA = f32x4.mul(floorA, scaleByte(scales, 2, false));
              minimumB = f32x4.mul(floorB, scaleByte(scales, 3, false));
            }
          }
          if (!hasMinimums(format)) {
            minimumA = f32x4.mul(scaleA, middle);
            minimumB = f32x4.mul(scaleB, middle);
          }
          if (isUnpacking) {
            to += unpackedCodeBytes(bits);
            v128.store(to, scaleA);
            v128.store(to, scaleB, 16);
            v128.store(to, minimumA, 32);
            v128.store(to, minimumB, 48);
            to += SCALES_BYTES;
          } else {
            if (bits === 8) {
              totalA = widen(highA, totalA, false, true);
              totalB = widen(highB, totalB, false, true);
            }
            const xScale = v128.load32_splat(x, SCALE);
            const xSum = sumAt(bits, x, step);
            outA = addGroup(outA, totalA, xScale, xSum, scaleA, minimumA);
            outB = addGroup(outB, totalB, xScale, xSum, scaleB, minimumB);
          }
        }
      }
      at = codes + 32 * storedBits(format);
      x += BLOCK_BYTES;
    } while (hasScales && x < spanEnd);
  } while (x < end);
  if (isUnpacking) return;
  v128.store(to, outA);
  v128.store(to, outB, 16);
}

// @inline
function unpackedCodeBytes(bits: i32): usize {
  return (bits === 8 ? 16 : groupSteps(bits)) * STEP_BYTES;
}

/** An unpacked panel times four tokens, added to the [4][8] floats at `sums`. */
// @inline
export function multiplyTile(bits: i32, at: usize, inputs: usize, x: usize, sums: usize): void {
  const end = x + (inputs / 32) * BLOCK_BYTES;
  do {
    const none = i32x4.splat(0);
    let a0 = none, b0 = none, a1 = none, b1 = none, a2 = none, b2 = none, a3 = none, b3 = none;
    let c0 = none, d0 = none, c1 = none, d1 = none, c2 = none, d2 = none, c3 = none, d3 = none;
    // Steps from 8 on are the upper digits of 8-bit codes.
    // @unroll
    for (let step = 0; step < 16; step++) {
      if (step < 8 || bits === 8) {
        const steps = bits === 8 ? 16 : groupSteps(bits);
        const a = v128.load(at + (step % steps) * STEP_BYTES);
        const b = v128.load(at + (step % steps) * STEP_BYTES, 16);
        const isFirst = step % sumSteps(bits) === 0;
        let four = v128.load32_splat(x, 4 * (step % 8));
        a0 = dot(four, a, a0, isFirst);
        b0 = dot(four, b, b0, isFirst);
        four = v128.load32_splat(x, 4 * (step % 8) + TOKEN_STRIDE);
        a1 = dot(four, a, a1, isFirst);
        b1 = dot(four, b, b1, isFirst);
        four = v128.load32_splat(x, 4 * (step % 8) + 2 * TOKEN_STRIDE);
        a2 = dot(four, a, a2, isFirst);
        b2 = dot(four, b, b2, isFirst);
        four = v128.load32_splat(x, 4 * (step % 8) + 3 * TOKEN_STRIDE);
        a3 = dot(four, a, a3, isFirst);
        b3 = dot(four, b, b3, isFirst);
        if ((step + 1) % sumSteps(bits) === 0) {
          const isFirstRun = step % steps < sumSteps(bits);
          c0 = widen(a0, c0, isFirstRun, step >= 8);
          d0 = widen(b0, d0, isFirstRun, step >= 8);
          c1 = widen(a1, c1, isFirstRun, step >= 8);
          d1 = widen(b1, d1, isFirstRun, step >= 8);
          c2 = widen(a2, c2, isFirstRun, step >= 8);
          d2 = widen(b2, d2, isFirstRun, step >= 8);
          c3 = widen(a3, c3, isFirstRun, step >= 8);
          d3 = widen(b3, d3, isFirstRun, step >= 8);
        }
        if ((step + 1) % steps === 0) {
          at += unpackedCodeBytes(bits);
          addToken(bits, step, sums, c0, d0, x, at);
          addToken(bits, step, sums + 32, c1, d1, x + TOKEN_STRIDE, at);
          addToken(bits, step, sums + 64, c2, d2, x + 2 * TOKEN_STRIDE, at);
          addToken(bits, step, sums + 96, c3, d3, x + 3 * TOKEN_STRIDE, at);
          at += SCALES_BYTES;
        }
      }
    }
    x += BLOCK_BYTES;
  } while (x < end);
}

// @inline
function addToken(bits: i32, step: i32, to: usize, a: v128, b: v128, x: usize, scales: usize): void {
  const xScale = v128.load32_splat(x, SCALE);
  const xSum = sumAt(bits, x, step);
  v128.store(to, addGroup(v128.load(to), a, xScale, xSum, v128.load(scales), v128.load(scales, 32)));
  v128.store(to, addGroup(v128.load(to, 16), b, xScale, xSum, v128.load(scales, 16), v128.load(scales, 48)), 16);
}

/** Turns an unpacked panel into a float32 one. */
export function dequantisePanel(bits: i32, at: usize, inputs: usize, to: usize): void {
  for (const end = to + inputs * 32; to < end;) {
    const scales = at + unpackedCodeBytes(bits);
    for (let step = 0; step < groupSteps(bits); step++, at += STEP_BYTES, to += 128) {
      for (let side: usize = 0; side < 32; side += 16) {
        let codes = v128.load(at + side);
        if (bits === 8) codes = v128.or(codes, i16x8.shl(v128.load(at + side, 8 * STEP_BYTES), 4));
        // @unroll
        for (let input = 0; input < 4; input++) {
          const scaled = f32x4.mul(scaleByte(codes, input, false), v128.load(scales + side));
          v128.store(to + side, f32x4.add(scaled, v128.load(scales + side, 32)), input * 32);
        }
      }
    }
    at = scales + SCALES_BYTES;
  }
}
