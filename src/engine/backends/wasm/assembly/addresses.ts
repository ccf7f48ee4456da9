// Fixed addresses in the shared memory. Those that threads write each have a cache line of their own.
export const UNCLAIMED: usize = 64;
export const UNFINISHED: usize = 128;
export const SLEEPERS: usize = 192;
export const FAILED: usize = 256;
/** Set by packing, for a scale that no real model has. */
export const ABSURD_SCALE: usize = 288;
export const JOB: usize = 320;

// Constants that loops need are loaded once, because V8 builds a literal again on each turn.
export const NIBBLES: usize = 416;
export const FIFTH_BITS: usize = 432;
export const TOP_PAIRS: usize = 448;
export const ONES: usize = 464;
/** What is added to each 8-bit code: 128 where the dot product reads codes as unsigned, and else 0. */
export const BYTE_OFFSETS: usize = 480;
export const UPPER_HALVES: usize = 512;
export const SIGNS: usize = 528;
export const HALF_FIELDS: usize = 544;
export const HALF_BIAS: usize = 560;
export const MIN_NORMAL_HALF: usize = 576;
export const SIGNED_HALF_FIELDS: usize = 592;
export const IQ4_CODES: usize = 608;
export const ZEROS: usize = 640;

/** The caller's own allocations follow. */
export const HEAP: usize = 1024;

export function writeConstants(): void {
  const offsets = i8x16.splat(HAS_DOT && dotOfHighCodes() > 0 ? -128 : 0);
  v128.store(BYTE_OFFSETS, offsets);
  v128.store(NIBBLES, i8x16.splat(0x0f));
  v128.store(FIFTH_BITS, i8x16.splat(0x10));
  v128.store(TOP_PAIRS, i8x16.splat(0x30));
  v128.store(ONES, i16x8.splat(1));
  v128.store(UPPER_HALVES, i32x4.splat(0xffff0000));
  v128.store(SIGNS, i32x4.splat(0x80000000));
  v128.store(HALF_FIELDS, i32x4.splat(0x0fffe000));
  v128.store(HALF_BIAS, i32x4.splat(112 << 23));
  v128.store(MIN_NORMAL_HALF, f32x4.splat(1.0 / 16384));
  v128.store(SIGNED_HALF_FIELDS, i32x4.splat(0x8fffe000));
  const levels = i8x16(-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113);
  v128.store(IQ4_CODES, v128.xor(levels, offsets));
}

/** Processors differ on codes above 127, but each keeps to its own way: this is 127 times 255 or -1, four times. */
export function dotOfHighCodes(): i32 {
  if (!ASC_FEATURE_RELAXED_SIMD) return 0;
  const none = i32x4.splat(0);
  return i32x4.extract_lane(
    i32x4.relaxed_dot_i8x16_i7x16_add_s(i8x16.splat(127), i8x16.splat(-1), none),
    0,
  );
}
