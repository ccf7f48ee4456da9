// Quantised weights times 8-bit activations. The sums over a span are exact integers, and are scaled
// in one way whatever the kernel, so a token gets the same bits alone as in a tile.
//
// The build sets HAS_DOT for processors that add four products into 32 bits in one instruction.
// Without it, pairs of products are added in 16 bits for as long as they fit. An 8-bit code is
// multiplied as two digits of 4 bits, since processors disagree about codes above 127.
//
// An unpacked span has, for each group: its steps, with a vector for each side and a byte for each
// code; the steps of the upper digits, if any; and its scales. Then come its offsets, for each pair
// of groups, and its float scales and minimums.
import { BLOCK_BYTES, SUMS_OF_16, SUMS_OF_32, TOKEN_STRIDE } from './activations';
import { FIFTH_BITS, IQ4_CODES, NIBBLES, ONES, TOP_PAIRS } from './addresses';
import {
  codeBits,
  groupSteps,
  hasMinimums,
  hasTable,
  headerBytes,
  IQ4_NL,
  IQ4_XS,
  Q4_0,
  Q4_1,
  Q4_K,
  Q5_0,
  Q5_1,
  Q5_K,
  Q6_K,
  Q8_0,
  runSteps,
  spanBlocks,
  spanGroups,
  storedBits,
} from './formats';
import { lookUp, madd, storePair, upperHalves } from './lanes';

const STEP_BYTES: usize = 32;

// @inline
function dot(x: v128, codes: v128, sums: v128, isFirst: bool): v128 {
  if (HAS_DOT)
    return i32x4.relaxed_dot_i8x16_i7x16_add_s(x, codes, isFirst ? i32x4.splat(0) : sums);
  let pairs: v128;
  if (ASC_FEATURE_RELAXED_SIMD) {
    pairs = i16x8.relaxed_dot_i8x16_i7x16_s(x, codes);
  } else {
    const even = i16x8.mul(i16x8.shr_s(i16x8.shl(x, 8), 8), i16x8.shr_u(i16x8.shl(codes, 8), 8));
    pairs = i16x8.add(even, i16x8.mul(i16x8.shr_s(x, 8), i16x8.shr_u(codes, 8)));
  }
  return isFirst ? pairs : i16x8.add(sums, pairs);
}

/** The steps that `dot` adds up before `widen` must take over. */
// @inline
function sumSteps(format: i32): i32 {
  return HAS_DOT ? groupSteps(format) : runSteps(format);
}

/** One side of a group's eight scales, as `widen` takes them. */
// @inline
function scalesOf(eight: v128, isSideB: bool): v128 {
  if (HAS_DOT) return isSideB ? i32x4.extend_high_i16x8_s(eight) : i32x4.extend_low_i16x8_s(eight);
  return interleave(eight, eight, isSideB);
}

// @inline
function interleave(first: v128, second: v128, isSideB: bool): v128 {
  if (isSideB) return v128.shuffle<i16>(first, second, 4, 12, 5, 13, 6, 14, 7, 15);
  return v128.shuffle<i16>(first, second, 0, 8, 1, 9, 2, 10, 3, 11);
}

/** A run's sums times their scales, in 32 bits. */
// @inline
function widen(format: i32, sums: v128, scales: v128, isUpper: bool): v128 {
  let wide = sums;
  if (!HAS_DOT) wide = i32x4.dot_i16x8_s(sums, scales);
  else if (spanBlocks(format) > 1) wide = i32x4.mul(sums, scales);
  return isUpper ? i32x4.shl(wide, 4) : wide;
}

/** The sums of the activations that a pair of groups meets. */
// @inline
function pairSums(format: i32, x: usize, pair: i32): v128 {
  return v128.load32_splat(x + (format === Q6_K ? SUMS_OF_16 : SUMS_OF_32) + 4 * pair);
}

/** Adds a span to four outputs. `offsets` counts only in a span of several groups. */
// @inline
function addSpan(
  format: i32,
  output: v128,
  total: v128,
  offsets: v128,
  x: usize,
  scale: v128,
  minimum: v128,
): v128 {
  const xScale = v128.load32_splat(x + 32 * spanBlocks(format));
  if (spanBlocks(format) === 1) offsets = v128.load32_splat(x, 36);
  if (!hasMinimums(format)) total = i32x4.sub(total, i32x4.shl(offsets, codeBits(format) - 1));
  let sum = f32x4.mul(f32x4.convert_i32x4_s(total), scale);
  if (hasMinimums(format)) sum = madd(f32x4.convert_i32x4_s(offsets), minimum, sum);
  return madd(sum, xScale, output);
}

// @inline
function shifted(bits: v128, left: i32): v128 {
  return left === 0 ? bits : left > 0 ? i16x8.shl(bits, left) : i16x8.shr_u(bits, -left);
}

// @inline
function groupBytes(format: i32): usize {
  return STEP_BYTES * groupSteps(format) * (codeBits(format) === 8 ? 2 : 1);
}

/** One token times a panel, added to the 8 floats at `to`. */
// @specialise Q4_K, Q6_K, Q5_K, Q8_0, Q4_0, Q4_1, Q5_0, Q5_1, IQ4_NL, IQ4_XS
export function multiplyToken(format: i32, at: usize, inputs: usize, x: usize, to: usize): void {
  readPanel(format, false, at, inputs, x, to);
}

/** For `multiplyTile`. It writes up to 19 bytes for each input. */
// @specialise Q4_K, Q6_K, Q5_K, Q8_0, Q4_0, Q4_1, Q5_0, Q5_1, IQ4_NL, IQ4_XS
export function unpackPanel(format: i32, at: usize, inputs: usize, to: usize): void {
  readPanel(format, true, at, inputs, 1024, to);
}

// @inline
function readPanel(
  format: i32,
  isUnpacking: bool,
  at: usize,
  inputs: usize,
  x: usize,
  to: usize,
): void {
  const bits = codeBits(format);
  const hasGroups = spanBlocks(format) > 1;
  const nibbles = v128.load(NIBBLES);
  const upperMask = v128.load(bits === 5 ? FIFTH_BITS : TOP_PAIRS);
  const upperTable = v128.and(i16x8.shr_u(v128.load(IQ4_CODES), 4), nibbles);
  const lowerTable = v128.and(v128.load(IQ4_CODES), nibbles);
  const none = i32x4.splat(0);
  let outA = v128.load(to);
  let outB = v128.load(to, 16);
  const end = x + (inputs / 32) * BLOCK_BYTES;
  do {
    const span = at;
    const firstScales = span + (hasMinimums(format) ? 32 : 16);
    let scales = firstScales;
    let totalA = none,
      totalB = none;
    let block = x;
    at += headerBytes(format);
    do {
      let sumA = none,
        sumB = none,
        highA = none,
        highB = none,
        uppers = none;
      // @unroll
      for (let step = 0; step < 8; step++) {
        const packed = v128.load(at, 16 * step);
        let a = v128.and(packed, nibbles);
        let b = v128.and(i16x8.shr_u(packed, 4), nibbles);
        let upperA = a,
          upperB = b;
        if (hasTable(format)) {
          upperA = lookUp(upperTable, a);
          upperB = lookUp(upperTable, b);
          a = lookUp(lowerTable, a);
          b = lookUp(lowerTable, b);
        } else if (bits === 8) {
          uppers = v128.load(at, 128 + 16 * step);
          upperA = v128.and(uppers, nibbles);
          upperB = v128.and(i16x8.shr_u(uppers, 4), nibbles);
        } else if (bits > 4) {
          const place = step % runSteps(format);
          if (place === 0) uppers = v128.load(at + 128 + 16 * (step / runSteps(format)));
          a = v128.or(a, v128.and(shifted(uppers, 4 - place * (bits - 4)), upperMask));
          b = v128.or(b, v128.and(shifted(uppers, -place * (bits - 4)), upperMask));
        }

        const inGroup = step % groupSteps(format);
        if (isUnpacking) {
          storePair(to + STEP_BYTES * inGroup, a, b);
          if (bits === 8) storePair(to + STEP_BYTES * (8 + step), upperA, upperB);
        } else {
          const four = v128.load32_splat(block, 4 * step);
          const isFirst = step % sumSteps(format) === 0;
          sumA = dot(four, a, sumA, isFirst);
          sumB = dot(four, b, sumB, isFirst);
          if (bits === 8) {
            highA = dot(four, upperA, highA, isFirst);
            highB = dot(four, upperB, highB, isFirst);
          }
          if (step % 2 === 1 && block === step) {
            return keep(to, sumA, sumB, highA, highB, totalA, totalB, none, none);
          }
        }

        if ((step + 1) % (isUnpacking ? groupSteps(format) : sumSteps(format)) === 0) {
          const eight = hasGroups ? v128.load8x8_s(scales) : none;
          const scaleA = hasGroups ? scalesOf(eight, false) : v128.load(ONES);
          const scaleB = hasGroups ? scalesOf(eight, true) : scaleA;
          if (inGroup === groupSteps(format) - 1) scales += 8;
          if (isUnpacking) {
            if (hasGroups) storePair(to + groupBytes(format), scaleA, scaleB);
            to += groupBytes(format) + (hasGroups ? 32 : 0);
          } else {
            totalA = i32x4.add(totalA, widen(format, sumA, scaleA, false));
            totalB = i32x4.add(totalB, widen(format, sumB, scaleB, false));
            if (bits === 8) {
              totalA = i32x4.add(totalA, widen(format, highA, scaleA, true));
              totalB = i32x4.add(totalB, widen(format, highB, scaleB, true));
            }
          }
        }
      }
      at += 32 * storedBits(format);
      block += 32;
    } while (hasGroups && block < x + 256);

    // Without minimums, a group's offset is its scale times the middle code.
    const firstOffsets = firstScales + (hasMinimums(format) ? 64 : 0);
    let offsetsA = none,
      offsetsB = none;
    // @unroll
    for (let pair = 0; pair < 8; pair++) {
      if (pair < spanGroups(format) / 2) {
        const first = v128.load8x8_s(firstOffsets, 16 * pair);
        const second = v128.load8x8_s(firstOffsets, 16 * pair + 8);
        const a = interleave(first, second, false);
        const b = interleave(first, second, true);
        if (isUnpacking) {
          storePair(to, a, b);
          to += 32;
        } else {
          const sums = pairSums(format, x, pair);
          offsetsA = i32x4.add(offsetsA, i32x4.dot_i16x8_s(a, sums));
          offsetsB = i32x4.add(offsetsB, i32x4.dot_i16x8_s(b, sums));
        }
      }
    }
    const halves = v128.load(span);
    const scaleA = upperHalves(i32x4.shl(halves, 16));
    const scaleB = upperHalves(halves);
    const lows = hasMinimums(format) ? v128.load(span, 16) : none;
    const minimumA = hasMinimums(format) ? upperHalves(i32x4.shl(lows, 16)) : none;
    const minimumB = hasMinimums(format) ? upperHalves(lows) : none;
    if (isUnpacking) {
      storePair(to, scaleA, scaleB);
      if (hasMinimums(format)) storePair(to + 32, minimumA, minimumB);
      to += 64;
    } else {
      outA = addSpan(format, outA, totalA, offsetsA, x, scaleA, minimumA);
      outB = addSpan(format, outB, totalB, offsetsB, x, scaleB, minimumB);
    }
    x += BLOCK_BYTES * spanBlocks(format);
  } while (x < end);
  if (!isUnpacking) storePair(to, outA, outB);
}

/**
 * Never runs. A branch that needs the sums makes compilers work them out where they stand. They
 * would otherwise do all the loads of a block first, and spill them to the stack.
 */
// @inline
function keep(
  to: usize,
  a: v128,
  b: v128,
  c: v128,
  d: v128,
  e: v128,
  f: v128,
  g: v128,
  h: v128,
): void {
  storePair(to, v128.xor(v128.xor(a, b), v128.xor(c, d)), v128.xor(v128.xor(e, f), v128.xor(g, h)));
  unreachable();
}

/**
 * An unpacked panel times four tokens, added to the [4][8] floats at `sums`. After those it needs
 * as many integers, which must be zeros, and which it leaves so.
 */
// @specialise Q4_K, Q6_K, Q5_K, Q8_0, Q4_0, Q4_1, Q5_0, Q5_1, IQ4_XS
export function multiplyTile(format: i32, at: usize, inputs: usize, x: usize, sums: usize): void {
  const hasGroups = spanBlocks(format) > 1;
  const steps = codeBits(format) === 8 ? 16 : groupSteps(format);
  const none = i32x4.splat(0);
  const end = x + (inputs / 32) * BLOCK_BYTES;
  do {
    let a0 = none,
      b0 = none,
      a1 = none,
      b1 = none,
      a2 = none,
      b2 = none,
      a3 = none,
      b3 = none;
    let group = x;
    do {
      // Steps from 8 on are those of the upper digits.
      // @unroll
      for (let step = 0; step < 16; step++) {
        if (step < steps) {
          const a = v128.load(at, step * STEP_BYTES);
          const b = v128.load(at, step * STEP_BYTES + 16);
          const isFirst = step % sumSteps(format) === 0;
          let four = v128.load32_splat(group, 4 * (step % 8));
          a0 = dot(four, a, a0, isFirst);
          b0 = dot(four, b, b0, isFirst);
          four = v128.load32_splat(group, 4 * (step % 8) + TOKEN_STRIDE);
          a1 = dot(four, a, a1, isFirst);
          b1 = dot(four, b, b1, isFirst);
          four = v128.load32_splat(group, 4 * (step % 8) + 2 * TOKEN_STRIDE);
          a2 = dot(four, a, a2, isFirst);
          b2 = dot(four, b, b2, isFirst);
          four = v128.load32_splat(group, 4 * (step % 8) + 3 * TOKEN_STRIDE);
          a3 = dot(four, a, a3, isFirst);
          b3 = dot(four, b, b3, isFirst);
          if (group === step) return keep(sums, a0, b0, a1, b1, a2, b2, a3, b3);
          if ((step + 1) % sumSteps(format) === 0) {
            const scales = hasGroups ? at + groupBytes(format) : ONES;
            const scaleA = v128.load(scales);
            const scaleB = hasGroups ? v128.load(scales, 16) : scaleA;
            const floats = at + groupBytes(format);
            endRun(format, step, sums, a0, b0, scaleA, scaleB, x, floats);
            endRun(format, step, sums + 32, a1, b1, scaleA, scaleB, x + TOKEN_STRIDE, floats);
            endRun(format, step, sums + 64, a2, b2, scaleA, scaleB, x + 2 * TOKEN_STRIDE, floats);
            endRun(format, step, sums + 96, a3, b3, scaleA, scaleB, x + 3 * TOKEN_STRIDE, floats);
          }
        }
      }
      at += groupBytes(format) + (hasGroups ? 32 : 0);
      group += 4 * groupSteps(format);
    } while (hasGroups && group < x + 256);

    const floats = at + 32 * (spanGroups(format) / 2);
    // @unroll
    for (let token = 0; token < 4; token++) {
      if (hasGroups) endSpan(format, sums + 32 * token, x + token * TOKEN_STRIDE, at, floats);
    }
    at = floats + 64;
    x += BLOCK_BYTES * spanBlocks(format);
  } while (x < end);
}

/** Adds one token's run to its integers. The last run of a lone block goes on into the floats. */
// @inline
function endRun(
  format: i32,
  step: i32,
  to: usize,
  a: v128,
  b: v128,
  scaleA: v128,
  scaleB: v128,
  x: usize,
  floats: usize,
): void {
  let totalA = widen(format, a, scaleA, step >= 8);
  let totalB = widen(format, b, scaleB, step >= 8);
  if (spanBlocks(format) > 1 || step >= sumSteps(format)) {
    totalA = i32x4.add(totalA, v128.load(to, 128));
    totalB = i32x4.add(totalB, v128.load(to, 144));
  }
  if (spanBlocks(format) > 1 || step < (codeBits(format) === 8 ? 15 : 7)) {
    storePair(to + 128, totalA, totalB);
  } else {
    addSpans(format, to, totalA, totalB, totalA, totalB, x, floats);
  }
}

// @inline
function endSpan(format: i32, to: usize, x: usize, offsets: usize, floats: usize): void {
  const none = i32x4.splat(0);
  let a = none,
    b = none;
  // @unroll
  for (let pair = 0; pair < 8; pair++) {
    if (pair < spanGroups(format) / 2) {
      const sums = pairSums(format, x, pair);
      a = i32x4.add(a, i32x4.dot_i16x8_s(v128.load(offsets, 32 * pair), sums));
      b = i32x4.add(b, i32x4.dot_i16x8_s(v128.load(offsets, 32 * pair + 16), sums));
      if (pair === 3 && x === pair) return keep(to, a, b, none, none, none, none, none, none);
    }
  }
  addSpans(format, to, v128.load(to, 128), v128.load(to, 144), a, b, x, floats);
  storePair(to + 128, none, none);
}

// @inline
function addSpans(
  format: i32,
  to: usize,
  totalA: v128,
  totalB: v128,
  offsetsA: v128,
  offsetsB: v128,
  x: usize,
  floats: usize,
): void {
  const minimumA = hasMinimums(format) ? v128.load(floats, 32) : totalA;
  const minimumB = hasMinimums(format) ? v128.load(floats, 48) : totalB;
  storePair(
    to,
    addSpan(format, v128.load(to), totalA, offsetsA, x, v128.load(floats), minimumA),
    addSpan(format, v128.load(to, 16), totalB, offsetsB, x, v128.load(floats, 16), minimumB),
  );
}

/** Turns an unpacked panel into a float32 one. */
export function dequantisePanel(format: i32, at: usize, inputs: usize, to: usize): void {
  const groups = spanGroups(format);
  const stride = groupBytes(format) + (groups > 1 ? 32 : 0);
  for (const end = to + inputs * 32; to < end;) {
    const offsets = at + stride * groups;
    const floats = offsets + 32 * (groups / 2);
    for (let group = 0; group < groups; group++, at += stride, to += 128 * groupSteps(format)) {
      for (let side: usize = 0; side < 32; side += 16) {
        let scale = v128.load(floats + side);
        let minimum = v128.load(floats + side, 32);
        if (groups > 1) {
          const pairs = v128.load(offsets + 32 * (group / 2) + side);
          scale = f32x4.mul(scale, halfWord(v128.load(at + groupBytes(format) + side), 0));
          minimum = f32x4.mul(minimum, halfWord(pairs, group % 2));
        }
        if (!hasMinimums(format)) {
          minimum = f32x4.mul(scale, f32x4.splat(f32(-(1 << (codeBits(format) - 1)))));
        }
        for (let step = 0; step < groupSteps(format); step++) {
          const from = at + STEP_BYTES * step + side;
          let codes = v128.load(from);
          if (codeBits(format) === 8) codes = v128.or(codes, i16x8.shl(v128.load(from, 256), 4));
          // @unroll
          for (let input = 0; input < 4; input++) {
            const code = v128.and(i32x4.shr_u(codes, 8 * input), i32x4.splat(255));
            const value = f32x4.add(f32x4.mul(f32x4.convert_i32x4_s(code), scale), minimum);
            v128.store(to + 128 * step + side, value, 32 * input);
          }
        }
      }
    }
    at = floats + 64;
  }
}

function halfWord(words: v128, half: i32): v128 {
  return f32x4.convert_i32x4_s(i32x4.shr_s(i32x4.shl(words, 16 - 16 * half), 16));
}
