// How a matrix lies in memory. It is cut into panels of 8 outputs: four on side A, and four on side B.
//
// A float panel is [input][8]. At 16 bits, word j has output j below and output j + 4 above.
//
// A quantised weight is scale * code + minimum, with an unsigned code. A block is 32 inputs, in 8
// steps. A step's vector has, for each side, four consecutive codes of each of its four outputs:
// side A in the low nibbles, and side B in the high ones. A panel is a list of spans:
//
//   span:   the float16 scales, and minimums if there are any; then 1 or 8 blocks
//   block:  its own 8-bit scales, if the span has 8 blocks; 8 steps; the codes' upper bits
//
// That is the file's own numbers in another order, and within 8% of its size.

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
export const CACHED_HALF = -1;

// @inline
export function isFloat(format: i32): bool {
  return format <= F16 || format === BF16;
}

// @inline
export function hasTable(format: i32): bool {
  return format === IQ4_NL || format === IQ4_XS;
}

/** Of a code as it is stored. */
// @inline
export function storedBits(format: i32): i32 {
  if (format === Q5_0 || format === Q5_1 || format === Q5_K) return 5;
  return format === Q6_K ? 6 : format === Q8_0 ? 8 : 4;
}

/** Of a code as it is multiplied. */
// @inline
export function codeBits(format: i32): i32 {
  return hasTable(format) ? 8 : storedBits(format);
}

/** Otherwise the minimum is minus the scale times the middle code. */
// @inline
export function hasMinimums(format: i32): bool {
  return format === Q4_1 || format === Q5_1 || format === Q4_K || format === Q5_K;
}

// @inline
export function spanBlocks(format: i32): i32 {
  return format === Q4_K || format === Q5_K || format === Q6_K || format === IQ4_XS ? 8 : 1;
}

/** The steps that share a scale. */
// @inline
export function groupSteps(bits: i32): i32 {
  return bits === 6 ? 4 : 8;
}

/** The steps whose products fit a 16-bit sum. They also share one vector of upper bits. */
// @inline
export function runSteps(bits: i32): i32 {
  return bits === 5 ? 4 : bits === 6 ? 2 : 8;
}

export function panelBytes(format: i32, inputs: usize): usize {
  if (isFloat(format)) return inputs * (format === F32 ? 32 : 16);
  const blocks = spanBlocks(format);
  const block = 32 * storedBits(format) + (blocks > 1 ? 16 : 0);
  return (inputs / (32 * blocks)) * ((hasMinimums(format) ? 32 : 16) + blocks * block);
}
