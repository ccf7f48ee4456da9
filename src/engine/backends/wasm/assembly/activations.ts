// Activations at 8 bits, with a scale for each span of the weights that they meet: 32 inputs, or 256.
//
//   32:   the codes; the scale; the sum of the codes, as i32
//   256:  the codes; the scale; at 272 the sums of each 32, and at 288 of each 16, as i16
import { largest, sumOf } from './lanes';

/** A span takes this many bytes for each of its blocks. */
export const BLOCK_BYTES: usize = 40;
export const SUMS_OF_32: usize = 272;
export const SUMS_OF_16: usize = 288;
/** Fixed, so that a tile reaches its four tokens from one register. It holds 32,768 inputs. */
export const TOKEN_STRIDE: usize = 1024 * BLOCK_BYTES + 1088;

export function quantiseRow(from: usize, inputs: usize, span: usize, to: usize): void {
  // Adding 1.5 * 2^23 rounds a float, and leaves the integer in its low bits.
  const rounder = f32x4.splat(12582912);
  for (const end = from + inputs * 4; from < end; to += (span / 32) * BLOCK_BYTES) {
    let peaks = f32x4.splat(1e-30);
    let total = f32x4.splat(0);
    for (let at = from; at < from + span * 4; at += 32) {
      const first = v128.load(at);
      const second = v128.load(at, 16);
      peaks = f32x4.pmax(peaks, f32x4.pmax(f32x4.abs(first), f32x4.abs(second)));
      total = f32x4.add(total, f32x4.add(first, second));
    }
    peaks = largest(peaks);
    const inverse = f32x4.div(f32x4.splat(127), peaks);
    // A NaN must not be rounded away, and so it goes into the scale.
    store<f32>(to + span, f32x4.extract_lane(peaks, 0) / 127 + 0 * sumOf(total));
    let before = 0;
    for (let part: usize = 0; part < span / 16; part++, from += 64) {
      const c0 = rounded(v128.load(from), inverse, rounder);
      const c1 = rounded(v128.load(from, 16), inverse, rounder);
      const c2 = rounded(v128.load(from, 32), inverse, rounder);
      const c3 = rounded(v128.load(from, 48), inverse, rounder);
      const low = i16x8.narrow_i32x4_s(c0, c1);
      v128.store(to + 16 * part, i8x16.narrow_i16x8_s(low, i16x8.narrow_i32x4_s(c2, c3)));
      let sums = i32x4.add(i32x4.add(c0, c1), i32x4.add(c2, c3));
      sums = i32x4.add(sums, v128.shuffle<i32>(sums, sums, 2, 3, 0, 1));
      const sum = i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1);
      // The first half of a block writes a sum that the second puts right.
      if (span === 32) {
        store<i32>(to, before + sum, 36);
      } else {
        store<i16>(to + (part & ~1), before + sum, SUMS_OF_32);
        store<i16>(to + 2 * part, sum, SUMS_OF_16);
      }
      before = sum;
    }
  }
}

// @inline
function rounded(values: v128, inverse: v128, rounder: v128): v128 {
  return i32x4.sub(f32x4.add(f32x4.mul(values, inverse), rounder), rounder);
}
