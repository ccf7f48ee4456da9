// Float panels times float activations. Every output adds its inputs in order, so a token gets the
// same bits alone as in a tile.
import { SIGNED_HALF_FIELDS, UPPER_HALVES } from './addresses';
import { BF16, CACHED_HALF, F16, F32 } from './formats';
import { madd, normalHalves, storePair, upperHalves } from './lanes';

function maskFor(format: i32): v128 {
  return v128.load(format === CACHED_HALF ? SIGNED_HALF_FIELDS : UPPER_HALVES);
}

function widened(format: i32, upper: v128, mask: v128): v128 {
  if (format === F16) return upperHalves(upper);
  return format === BF16 ? v128.and(upper, mask) : normalHalves(upper, mask);
}

function sideA(format: i32, words: v128, mask: v128): v128 {
  if (format === F32) return words;
  return format === BF16 ? i32x4.shl(words, 16) : widened(format, i32x4.shl(words, 16), mask);
}

function sideB(format: i32, words: v128, mask: v128, at: usize): v128 {
  return format === F32 ? v128.load(at, 16) : widened(format, words, mask);
}

export function inputBytes(format: i32): usize {
  return format === F32 ? 32 : 16;
}

/** A panel times four rows, added to the four rows of 8 floats at `start`, and stored at `to`. */
// @specialise CACHED_HALF, F32, BF16
export function multiplyFloatTile(
  format: i32,
  at: usize,
  inputs: usize,
  x: usize,
  xStride: usize,
  start: usize,
  startStride: usize,
  to: usize,
  toStride: usize,
): void {
  const mask = maskFor(format);
  let a0 = v128.load(start),
    b0 = v128.load(start, 16);
  let a1 = v128.load(start + startStride),
    b1 = v128.load(start + startStride, 16);
  let a2 = v128.load(start + 2 * startStride),
    b2 = v128.load(start + 2 * startStride, 16);
  let a3 = v128.load(start + 3 * startStride),
    b3 = v128.load(start + 3 * startStride, 16);
  const end = x + inputs * 4;
  const twoStrides = 2 * xStride;
  const threeStrides = 3 * xStride;
  do {
    const words = v128.load(at);
    const a = sideA(format, words, mask);
    const b = sideB(format, words, mask, at);
    let value = v128.load32_splat(x);
    a0 = madd(a, value, a0);
    b0 = madd(b, value, b0);
    value = v128.load32_splat(x + xStride);
    a1 = madd(a, value, a1);
    b1 = madd(b, value, b1);
    value = v128.load32_splat(x + twoStrides);
    a2 = madd(a, value, a2);
    b2 = madd(b, value, b2);
    value = v128.load32_splat(x + threeStrides);
    a3 = madd(a, value, a3);
    b3 = madd(b, value, b3);
    at += inputBytes(format);
    x += 4;
  } while (x < end);
  storePair(to, a0, b0);
  storePair(to + toStride, a1, b1);
  storePair(to + 2 * toStride, a2, b2);
  storePair(to + 3 * toStride, a3, b3);
}

/** Four panels times one row, added to the 32 floats at `to`. Fewer would wait on their own sums. */
// @specialise BF16, F16, F32
export function multiplyFloatRow(format: i32, at: usize, inputs: usize, x: usize, to: usize): void {
  const mask = maskFor(format);
  const next = inputs * inputBytes(format);
  let a0 = v128.load(to),
    b0 = v128.load(to, 16),
    a1 = v128.load(to, 32),
    b1 = v128.load(to, 48);
  let a2 = v128.load(to, 64),
    b2 = v128.load(to, 80),
    a3 = v128.load(to, 96),
    b3 = v128.load(to, 112);
  for (const end = x + inputs * 4; x < end; x += 4, at += inputBytes(format)) {
    const value = v128.load32_splat(x);
    let words = v128.load(at);
    a0 = madd(sideA(format, words, mask), value, a0);
    b0 = madd(sideB(format, words, mask, at), value, b0);
    words = v128.load(at + next);
    a1 = madd(sideA(format, words, mask), value, a1);
    b1 = madd(sideB(format, words, mask, at + next), value, b1);
    words = v128.load(at + 2 * next);
    a2 = madd(sideA(format, words, mask), value, a2);
    b2 = madd(sideB(format, words, mask, at + 2 * next), value, b2);
    words = v128.load(at + 3 * next);
    a3 = madd(sideA(format, words, mask), value, a3);
    b3 = madd(sideB(format, words, mask, at + 3 * next), value, b3);
  }
  storePair(to, a0, b0);
  storePair(to + 32, a1, b1);
  storePair(to + 64, a2, b2);
  storePair(to + 96, a3, b3);
}

/** Turns a 16-bit panel into a float32 one. */
// @specialise F16, BF16
export function widenPanel(format: i32, at: usize, inputs: usize, to: usize): void {
  const mask = maskFor(format);
  for (const end = at + inputs * 16; at < end; at += 16, to += 32) {
    const words = v128.load(at);
    storePair(to, sideA(format, words, mask), sideB(format, words, mask, at));
  }
}
