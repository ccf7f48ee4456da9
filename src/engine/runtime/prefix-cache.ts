import { sharedLength } from '../prefix.ts';
import type { Sequence } from './decoder.ts';

/** Finished sequences, kept within a budget of tokens. The newest is kept whatever its size. */
export class PrefixCache<S extends Sequence> {
  // The sequences are in order of use, the least recently used first.
  private readonly kept = new Set<S>();
  private readonly budget: number;
  private readonly dispose?: (sequence: S) => void;

  constructor(budget: number, dispose?: (sequence: S) => void) {
    this.budget = budget;
    this.dispose = dispose;
  }

  /** The sequence that shares the longest start with `wanted`, among the kept ones and `others`. */
  find(wanted: Sequence, others: Iterable<S> = []): { sequence: S; length: number } | null {
    let best: { sequence: S; length: number } | null = null;
    for (const sequence of [...this.kept, ...others]) {
      const length = sharedPrefix(sequence, wanted);
      if (length > 0 && length >= (best?.length ?? 0)) best = { sequence, length };
    }
    if (best && this.kept.delete(best.sequence)) this.kept.add(best.sequence);
    return best;
  }

  /** Hands a sequence back to the caller, who then owns it. */
  take(sequence: S): void {
    this.kept.delete(sequence);
  }

  add(newest: S): void {
    let tokens = newest.ids.length;
    for (const older of [...this.kept].reverse()) {
      const isContained = sharedPrefix(older, newest) === older.ids.length;
      if (!isContained) tokens += older.ids.length;
      if (!isContained && tokens <= this.budget) continue;
      this.kept.delete(older);
      this.dispose?.(older);
    }
    this.kept.add(newest);
  }

  /** Returns false if the cache is empty. */
  evictOldest(): boolean {
    const [oldest] = this.kept;
    if (oldest) this.dispose?.(oldest);
    return this.kept.delete(oldest);
  }

  clear(): void {
    for (const sequence of this.kept) this.dispose?.(sequence);
    this.kept.clear();
  }
}

function sharedPrefix(a: Sequence, b: Sequence): number {
  return a.scope === b.scope ? sharedLength(a.ids, b.ids) : 0;
}
