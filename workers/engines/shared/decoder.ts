/**
 * The tokens whose keys and values are computed. Only the decoder changes it. One that has a single
 * cache empties it when another sequence is opened.
 */
export interface Sequence {
  readonly ids: number[];
}

export interface DecoderLimits {
  /** The most rows in one pass. */
  rows: number;
  /** The most tokens in one prefill pass, which bounds how long Stop takes. */
  chunk: number;
  /** Bytes for the keys and values of one batch, and as many again for the prefix cache. */
  cacheBytes: number;
  /** A pass gives the logits of its last position and no others. */
  lastLogitsOnly?: boolean;
}

/** Drives one model in its runtime, and owns its KV cache. */
export interface Decoder<S extends Sequence = Sequence> {
  readonly limits: DecoderLimits;
  readonly bytesPerToken: number;
  /** A sequence that holds what the cache has of the start of `prompt`, but never its last id. */
  open(prompt: number[]): Promise<S>;
  /**
   * Appends tokens, and returns each row's logits at its last `keep` positions. A pass is either
   * one row with any number of tokens, or several rows with one each.
   */
  forward(rows: S[], ids: number[][], keep: number): Promise<Float32Array[][]>;
  /** Leaves the sequence to the prefix cache. */
  close(sequence: S): void;
  /** Empties the prefix cache. */
  forget(): void;
}

// A lone token takes the decode kernel, which rounds differently. Without such chunks, a prompt
// gives the same bits however it is cut, and so whatever start of it the cache held.
export const LEAST_CHUNK = 2;

export function range(start: number, count: number): number[] {
  return Array.from({ length: count }, (_, index) => start + index);
}
