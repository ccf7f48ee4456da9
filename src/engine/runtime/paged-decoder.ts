import type { Choice } from './sampler.ts';
import type { Decoder, DecoderLimits, Feed, SequenceInputs } from './decoder.ts';
import { PrefixCache } from './prefix-cache.ts';
import { PAGE_TOKENS, pagesFor, type Backend } from '../backends/backend.ts';

interface PagedSequence {
  ids: number[];
  pages: number[];
  /** The same ids give other keys and values with the adapter than without. */
  scope: boolean;
}

/**
 * Keeps the KV cache in pages that never move. Sequences with a common start share its full pages,
 * and finished ones keep theirs until the budget is needed for others.
 */
export class PagedDecoder implements Decoder<PagedSequence> {
  readonly limits: DecoderLimits;
  readonly bytesPerToken: number;
  readonly takes: Decoder['takes'];
  private readonly backend: Backend;
  private readonly cache = new PrefixCache<PagedSequence>(Infinity, (old) => this.rewind(old, 0));
  private readonly live = new Set<PagedSequence>();
  /** The reference count of each page. */
  private readonly refCounts: number[] = [];
  private readonly free: number[] = [];

  constructor(
    backend: Backend,
    limits: DecoderLimits,
    bytesPerToken: number,
    takes: Decoder['takes'],
  ) {
    this.takes = takes;
    this.backend = backend;
    this.limits = limits;
    this.bytesPerToken = bytesPerToken;
  }

  async open(prompt: number[], { adapter: scope = false }: SequenceInputs): Promise<PagedSequence> {
    const found = this.cache.find({ ids: prompt.slice(0, -1), scope }, this.live);
    const ids = prompt.slice(0, found?.length ?? 0);
    const pages = found?.sequence.pages.slice(0, pagesFor(ids.length)) ?? [];
    // The pages are held first, since allocating the copy may evict the sequence that they come from.
    for (const page of pages) this.refCounts[page]++;
    const sequence = { ids, pages, scope };
    if (ids.length % PAGE_TOKENS > 0) this.copyLastPage(sequence);
    this.live.add(sequence);
    return sequence;
  }

  async forward(feeds: Feed<PagedSequence>[]): Promise<Choice[][]> {
    const rows = feeds.map(({ sequence: { ids: before, pages }, ...feed }) => {
      const length = before.length + feed.ids.length + (feed.ahead?.length ?? 0);
      while (pages.length < pagesFor(length)) pages.push(this.allocate());
      return { ...feed, start: before.length, pages };
    });
    const choices = await this.backend.run(rows);
    for (const { sequence, ids } of feeds) sequence.ids.push(...ids);
    return choices;
  }

  rewind(sequence: PagedSequence, length: number): void {
    sequence.ids.length = length;
    for (const page of sequence.pages.splice(pagesFor(length))) this.release(page);
  }

  close(sequence: PagedSequence): void {
    this.live.delete(sequence);
    // Pages may have been taken for passes ahead.
    this.rewind(sequence, sequence.ids.length);
    this.cache.add(sequence);
  }

  forget(): void {
    this.cache.clear();
  }

  private copyLastPage({ pages }: PagedSequence): void {
    const shared = pages.pop()!;
    try {
      pages.push(this.allocate());
      this.backend.copyPage(shared, pages.at(-1)!);
    } finally {
      this.release(shared);
    }
  }

  /** Allocates a page. The budget is exceeded only if no finished sequence is left to evict. */
  private allocate(): number {
    const { refCounts, free } = this;
    const isSpent =
      (refCounts.length + 1) * PAGE_TOKENS * this.bytesPerToken > this.limits.cacheBytes;
    while (isSpent && free.length === 0 && this.cache.evictOldest());
    if (free.length === 0) this.backend.reserve(refCounts.length + 1);
    const page = free.pop() ?? refCounts.length;
    refCounts[page] = 1;
    return page;
  }

  private release(page: number): void {
    if (--this.refCounts[page] === 0) this.free.push(page);
  }
}
