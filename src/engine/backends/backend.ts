import type { Architecture } from '../convert/architecture.ts';
import type { Choice, Draw } from '../runtime/choice.ts';

/** A page holds the keys and values of this many consecutive tokens, in all layers, as float32. */
export const PAGE_TOKENS = 16;

/** One sequence's part of a pass. */
export interface PassRow {
  ids: number[];
  /** The position of the first of `ids`. */
  start: number;
  /** The sequence's pages in order, with room for `ids`. No other row writes to them. */
  pages: number[];
  /** One for each of the last positions. A chunk of a prompt may have none. */
  draws: Draw[];
}

/**
 * Computes the forward pass with our own kernels. A position gives the same bits whatever else is in
 * its pass, which is why batches, chunks and guesses cannot change an answer.
 */
export interface Backend {
  run(rows: PassRow[]): Promise<Choice[][]>;
  /** Makes the pages below `count` usable, and keeps what they hold. */
  reserve(count: number): void;
  copyPage(from: number, to: number): void;
}

export interface BackendPlan {
  weights: Weights;
  /** Logits from here on are padding, and count for nothing. */
  vocabulary: number;
  /** The most tokens in one pass, over all its rows. Each may have a draw. */
  passTokens: number;
  contextLength: number;
}

export type Matrix = { outputs: number; inputs: number } & (
  | {
      format: 'f32';
      /** [input, output] */
      values: Float32Array;
    }
  | {
      format: 'q8';
      /** [output, block, QUANT_BLOCK] around 128, and a scale for each block. */
      levels: Uint8Array;
      scales: Float32Array;
    }
);

/** A converted model, read one tensor at a time. Names are the checkpoint's own. */
export interface Weights {
  readonly shape: Architecture;
  /** Of a module such as `model.layers.0.mlp.up_proj`. */
  matrix(name: string): Promise<Matrix>;
  /** A norm's `.weight`, a `.bias`, or `rope.cos` and `rope.sin`: [position, headSize / 2]. */
  vector(name: string): Promise<Float32Array>;
  head(): Promise<Matrix>;
  /** [token, hidden]. Null where the head is float32 and is the same table. */
  embeddings(): Promise<Float32Array | null>;
}

export function pagesFor(tokens: number): number {
  return Math.ceil(tokens / PAGE_TOKENS);
}

/** The same memory, for telling which weights fit 16 bits exactly. */
export function bitsOf({ buffer, byteOffset, length }: Float32Array): Uint32Array {
  return new Uint32Array(buffer, byteOffset, length);
}
