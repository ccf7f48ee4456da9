// Activations at 8 bits, laid out for the format of the weights that they meet. A span has one scale.
//
// A block is its 32 codes and three words. Where the weights have minimums, the first word is the sum
// of the codes (in a span of 8 blocks, as i16, of this block and the next). Otherwise the first two
// are what each group's sums start from, to take away the weights' offset. The third is the scale.
import { BYTE_OFFSETS } from './addresses';
import { codeBits, hasMinimums, hasWideCodes, hasWideSums, Q6_K, spanBlocks } from './formats';
import { largest, sumOf } from './lanes';

/** Fixed, so that a tile reaches its four tokens from one register. It holds 32,768 inputs. */
export const TOKEN_STRIDE: usize = 1024 * 76 + 1088;

// It undoes the way in which the weights' scales are read.
export const TWO_TO_102: f32 = 5.070602400912918e30;

export function wordsAt(format: i32): usize {
  return hasWideCodes(format) ? 64 : 32;
}

export function blockBytes(format: i32): usize {
  return wordsAt(format) + 12;
}

export function quantiseRow(format: i32, from: usize, inputs: usize, to: usize): void {
  // Adding 1.5 * 2^23 rounds a float, and leaves the integer in its low bits.
  const rounder = f32x4.splat(12582912);
  const words = wordsAt(format);
  const offset = codeBits(format) === 8 ? i32(load<u8>(BYTE_OFFSETS)) : 1 << (codeBits(format) - 1);
  for (const end = from + inputs * 4; from < end;) {
    const spanEnd = from + 128 * spanBlocks(format);
    let peaks = f32x4.splat(1e-30);
    let total = f32x4.splat(0);
    for (let at = from; at < spanEnd; at += 32) {
      const first = v128.load(at);
      const second = v128.load(at, 16);
      peaks = f32x4.pmax(peaks, f32x4.pmax(f32x4.abs(first), f32x4.abs(second)));
      total = f32x4.add(total, f32x4.add(first, second));
    }
    peaks = largest(peaks);
    const inverse = f32x4.div(f32x4.splat(127), peaks);
    // A NaN must not be rounded away, and so it goes into the scale.
    const scale = (f32x4.extract_lane(peaks, 0) / 127) * TWO_TO_102 + 0 * sumOf(total);
    for (let block = 0; from < spanEnd; block++, to += blockBytes(format)) {
      let sums = i32x4.splat(0);
      for (let half: usize = 0; half < 2; half++, from += 64) {
        const c0 = rounded(v128.load(from), inverse, rounder);
        const c1 = rounded(v128.load(from, 16), inverse, rounder);
        const c2 = rounded(v128.load(from, 32), inverse, rounder);
        const c3 = rounded(v128.load(from, 48), inverse, rounder);
        storeCodes(format, to, half, i16x8.narrow_i32x4_s(c0, c1), i16x8.narrow_i32x4_s(c2, c3));
        const own = i32x4.add(i32x4.add(c0, c1), i32x4.add(c2, c3));
        if (format === Q6_K) store<i32>(to + words + 4 * half, startOf(format, own, offset));
        sums = i32x4.add(sums, own);
      }
      if (!hasMinimums(format)) {
        if (format !== Q6_K) store<i32>(to + words, startOf(format, sums, offset));
      } else if (block % 2 === 0) {
        store<i32>(to + words, pairOf(sums, 0) + pairOf(sums, 1));
      } else {
        store<i16>(to - blockBytes(format) + words, pairOf(sums, 0) + pairOf(sums, 1), 2);
      }
      store<f32>(to + words, scale, 8);
    }
  }
}

function rounded(values: v128, inverse: v128, rounder: v128): v128 {
  return i32x4.sub(f32x4.add(f32x4.mul(values, inverse), rounder), rounder);
}

/** Wide codes have each step's inputs in the order 0, 2, 1, 3: those of the even bytes, then the odd. */
function storeCodes(format: i32, block: usize, half: usize, first: v128, second: v128): void {
  if (!hasWideCodes(format)) {
    v128.store(block + 16 * half, i8x16.narrow_i16x8_s(first, second));
  } else {
    v128.store(block + 32 * half, v128.shuffle<i16>(first, first, 0, 2, 1, 3, 4, 6, 5, 7));
    v128.store(block + 32 * half, v128.shuffle<i16>(second, second, 0, 2, 1, 3, 4, 6, 5, 7), 16);
  }
}

/** `sums` has a lane for each input of a step. */
function pairOf(sums: v128, pair: i32): i32 {
  if (pair === 0) return i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1);
  return i32x4.extract_lane(sums, 2) + i32x4.extract_lane(sums, 3);
}

/** A 16-bit sum may wrap around on its way, but with this start its end is in range. */
function startOf(format: i32, sums: v128, offset: i32): i32 {
  const first = -offset * pairOf(sums, 0);
  const second = -offset * pairOf(sums, 1);
  return hasWideSums(format) ? first + second : (first & 0xffff) | (second << 16);
}
