// How a matrix lies in memory. It is cut into panels of 8 outputs: four on side A, and four on side B.
//
// A float panel is [input][8]. At 16 bits, word j has output j below and output j + 4 above.
//
// A quantised weight is scale * code + minimum. A block is 32 inputs, in 8 steps. A step has, for
// each side, four consecutive codes of each of its four outputs: side A in the low nibbles of a
// vector and side B in the high ones, or at 8 bits in a vector each. A panel is a list of spans:
//
//   the 16-bit scales, and then the 16-bit minimums of a format that has them
//   in a span of 8 blocks, 8-bit scales [group][8], and then such multiples of the minimums
//   each block: its 8 steps, and then the upper bits of its codes
//
// That is the file's own numbers in another order, and within 3% of its size.
//
// The build sets HAS_DOT for processors that add four 8-bit products into 32 bits in one instruction.

// As GGUF numbers them.
export const F32 = 0;
export const F16 = 1;
export const Q4_0 = 2;
export const Q4_1 = 3;
export const Q5_0 = 6;
export const Q5_1 = 7;
export const Q8_0 = 8;
export const Q4_K = 12;
export const Q5_K = 13;
export const Q6_K = 14;
export const IQ4_NL = 20;
export const IQ4_XS = 23;
export const BF16 = 30;
/** The cache's float16, which has no subnormals. It is read as 2^-112 times its value. */
export const CACHED_HALF = 99;

export function isFloat(format: i32): bool {
  return format <= F16 || format === BF16;
}

export function hasTable(format: i32): bool {
  return format === IQ4_NL || format === IQ4_XS;
}

/** The bits of a code as it is stored. */
export function storedBits(format: i32): i32 {
  if (format === Q5_0 || format === Q5_1 || format === Q5_K) return 5;
  return format === Q6_K ? 6 : format === Q8_0 ? 8 : 4;
}

/** The bits of a code as it is multiplied. */
export function codeBits(format: i32): i32 {
  return hasTable(format) ? 8 : storedBits(format);
}

/** Otherwise the minimum is minus the scale times the middle code. */
export function hasMinimums(format: i32): bool {
  return format === Q4_1 || format === Q5_1 || format === Q4_K || format === Q5_K;
}

export function spanBlocks(format: i32): i32 {
  return format === Q4_K || format === Q5_K || format === Q6_K || format === IQ4_XS ? 8 : 1;
}

/** The steps that share a scale. */
export function groupSteps(format: i32): i32 {
  return format === Q6_K ? 4 : 8;
}

/** The steps that share one vector of upper bits. */
export function runSteps(format: i32): i32 {
  return storedBits(format) === 5 ? 4 : format === Q6_K ? 2 : 8;
}

/** Whether codes are multiplied as 16-bit numbers. Relaxed SIMD's 16-bit dot product takes 7 bits at most. */
export function hasWideCodes(format: i32): bool {
  return !ASC_FEATURE_RELAXED_SIMD || (!HAS_DOT && codeBits(format) === 8);
}

/** Whether products are added in 32 bits from the start. */
export function hasWideSums(format: i32): bool {
  return HAS_DOT || codeBits(format) === 8;
}

/** All of a span that comes before its codes. */
export function headerBytes(format: i32): i32 {
  return (
    (16 + (spanBlocks(format) > 1 ? 512 / groupSteps(format) : 0)) * (hasMinimums(format) ? 2 : 1)
  );
}

export function panelBytes(format: i32, inputs: usize): usize {
  if (isFloat(format)) return inputs * (format === F32 ? 32 : 16);
  return inputs * storedBits(format) + (inputs / (32 * spanBlocks(format))) * headerBytes(format);
}
