import type { Choice, Draw } from './sampler.ts';

/**
 * The tokens whose keys and values are computed. Only the decoder changes it. One that has a single
 * cache empties it when another sequence is opened.
 */
export interface Sequence {
  readonly ids: number[];
  /** Two sequences share a cached prefix only if their scopes are equal. */
  readonly scope?: unknown;
}

/** What a sequence may have beside its ids. Only our own back ends take these. */
export interface SequenceInputs {
  /** Rows that stand in place of tokens, each under a negative id that is made from its values. */
  embeddings?: ReadonlyMap<number, Float32Array>;
  /** The layers whose hidden states come with each choice. */
  taps?: number[];
  /** Whether the model's adapter is on. */
  adapter?: boolean;
}

export interface DecoderLimits {
  /** The most rows in one pass. */
  rows: number;
  /** The most tokens in one prefill pass, which bounds how long Stop takes. */
  chunk: number;
  /** Bytes for the keys and values of one batch, and the most that the prefix cache may keep. */
  cacheBytes: number;
  /** This is set if a pass gives the logits of its last position only. */
  lastLogitsOnly?: boolean;
  /** The most speculative tokens that one pass verifies, for a decoder that can `rewind`. */
  guesses?: number;
  /** The most draws in one pass. */
  draws?: number;
  /** The most draws that a feed's `ahead` may have. */
  ahead?: number;
}

/** One row of a pass. */
export interface Feed<S extends Sequence = Sequence> extends SequenceInputs {
  sequence: S;
  ids: number[];
  /** There is one draw for each of the last positions. A prefill chunk may have none. */
  draws: Draw[];
  /**
   * The draws of the row's next passes, should each of them read just the id that the one before it
   * drew. Their `recentIds` lack those ids. A decoder may start on those passes early.
   */
  ahead?: Draw[];
}

/** Drives one model in its runtime, and owns its KV cache. */
export interface Decoder<S extends Sequence = Sequence> {
  readonly limits: DecoderLimits;
  readonly bytesPerToken: number;
  /** Only a decoder that takes `SequenceInputs` sets this. */
  readonly takes?: { layers: number; hidden: number; adapter: 'none' | 'fixed' | 'switchable' };
  /** Opens a sequence on the longest cached prefix of `prompt`, which never includes its last id. */
  open(prompt: number[], inputs: SequenceInputs): Promise<S>;
  /** Appends tokens, and returns a choice for each draw. At most one row has several tokens. */
  forward(feeds: Feed<S>[]): Promise<Choice[][]>;
  /** Drops rejected speculative tokens. Only a decoder whose results are batch-invariant has this. */
  rewind?(sequence: S, length: number): void;
  /** Leaves the sequence to the prefix cache. */
  close(sequence: S): void;
  /** Empties the prefix cache. */
  forget(): void;
}

// A lone token takes the decode kernel, which rounds differently. Without such chunks, a prompt
// gives the same bits however it is cut, and so whatever start of it the cache held.
export const MIN_CHUNK = 2;

export function range(start: number, count: number): number[] {
  return Array.from({ length: count }, (_, index) => start + index);
}
