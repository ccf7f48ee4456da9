import type { Graph } from '../architectures/ops.ts';
import type { Choice, Draw } from '../runtime/sampler.ts';
import type { SequenceInputs } from '../runtime/decoder.ts';
import type { GpuProfile } from '../model.ts';

/** A page holds the keys and values of this many consecutive tokens, in all layers. */
export const PAGE_TOKENS = 16;

/** The most passes that a back end may queue beyond the one that it was asked for. */
export const MAX_AHEAD = 3;

/** One sequence's part of a pass. */
export interface PassRow extends SequenceInputs {
  ids: number[];
  /** The position of the first of `ids`. */
  start: number;
  /** The sequence's pages in order, with room for `ids` and `ahead`. No other row writes to them. */
  pages: number[];
  /** There is one draw for each of the last positions. A prefill chunk may have none. */
  draws: Draw[];
  /** See `Feed`. */
  ahead?: Draw[];
}

/**
 * Runs a graph's ops. On the CPU a position gives the same bits whatever else is in its pass, so
 * batches, chunks and guesses cannot change an answer. On a GPU that holds among passes of up to 16
 * tokens, and a longer one rounds differently.
 */
export interface Backend {
  /** The most draws in one pass, over all its rows; 16 or more. */
  readonly maxDraws: number;
  /** How many of a row's later draws it wants to be told. */
  readonly ahead?: number;
  readonly gpu?: GpuProfile;
  run(rows: PassRow[]): Promise<Choice[][]>;
  /** Makes the pages below `count` usable, and keeps what they hold. */
  reserve(count: number): void;
  copyPage(from: number, to: number): void;
  /** Frees its memory and threads. */
  dispose(): void;
}

export interface BackendPlan {
  graph: Graph;
  /** Logits from here on are padding, and count for nothing. */
  vocabulary: number;
  /** The most tokens in one pass, over all its rows. */
  passTokens: number;
  contextLength: number;
  /** The budget of the KV cache. */
  cacheBytes: number;
  /**
   * Activations and the cache stay float32. Otherwise the cache has 16 bits, and activations may
   * have 8.
   */
  isExact: boolean;
  /** Receives the number of further bytes of weights that have been read. */
  onRead?(bytes: number): void;
  /** Hears that a GPU begins to time its tiles. */
  onTuning?(): void;
}

/** One token of a pass. */
export interface PassToken {
  row: PassRow;
  id: number;
  position: number;
  draw?: Draw;
}

export function tokensOf(rows: PassRow[]): PassToken[] {
  return rows.flatMap((row) =>
    row.ids.map((id, offset) => ({
      row,
      id,
      position: row.start + offset,
      draw: row.draws[offset - (row.ids.length - row.draws.length)],
    })),
  );
}

export function pagesFor(tokens: number): number {
  return Math.ceil(tokens / PAGE_TOKENS);
}

export function cacheBytesPerToken({
  graph,
  isExact,
}: Pick<BackendPlan, 'graph' | 'isExact'>): number {
  return (isExact ? 4 : 2) * 2 * graph.layers * graph.kvHeads * graph.headSize;
}
