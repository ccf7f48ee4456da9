import type { Collection, Table } from 'dexie';
import type { Conversation } from './conversations.ts';
import { db } from './database.ts';

/** The conversations whose `updatedAt` is above `after`, and at most `upTo`. */
export interface Span {
  after: number;
  upTo: number;
}

/** A span with an index of its own. The index is never changed, only dropped and built again. */
export interface SearchRange extends Span {
  id: string;
  /** A range is claimed before it is read, so that a change made meanwhile drops it too. */
  state: 'claimed' | 'partial' | 'full';
}

export interface SearchWords {
  id: string;
  /** Each distinct word of the range, with its case folded and a line break after it. */
  lines: string;
}

export interface SearchPostings {
  id: string;
  /** The distinct `updatedAt` of the range's conversations, newest first. */
  times: number[];
  /** Word `n` is in the conversations at `places[starts[n]]` up to `places[starts[n + 1]]`. */
  starts: Uint32Array;
  /** Places in `times`. */
  places: Uint16Array;
}

export function searchTables(): Table[] {
  return [db.searchRanges, db.searchWords, db.searchPostings];
}

/** Call this in every transaction that changes a conversation's words or its `updatedAt`. */
export function dropIndexAt(...times: number[]): Promise<void> {
  return dropRanges(({ after, upTo }) => times.some((time) => after < time && time <= upTo));
}

export async function dropRanges(isStale: (range: SearchRange) => boolean): Promise<void> {
  const ids = (await db.searchRanges.toArray()).filter(isStale).map(({ id }) => id);
  if (ids.length > 0) await Promise.all(searchTables().map((table) => table.bulkDelete(ids)));
}

/** All of time, newest first: the indexed ranges, and the gaps around them. */
export async function spansOfTime(): Promise<(Span | SearchRange)[]> {
  const ranges = await db.searchRanges.orderBy('upTo').toArray();
  const spans: Span[] = [];
  let after = -Infinity;
  for (const range of ranges.filter(({ state }) => state !== 'claimed')) {
    if (range.after > after) spans.push({ after, upTo: range.after });
    spans.push(range);
    after = range.upTo;
  }
  return [...spans, { after, upTo: Infinity }].reverse();
}

export function isIndexed(span: Span): span is SearchRange {
  return 'id' in span;
}

/** Oldest first. */
export function conversationsIn({ after, upTo }: Span): Collection<Conversation, string> {
  return db.conversations.where('updatedAt').between(after, upTo, false, true);
}

/**
 * What is between the spaces. Letters that a case-blind pattern takes for the same become the
 * same, so a text can hold a word only if one of its folded words holds the folded word.
 */
export function foldedWords(text: string): string[] {
  return text.normalize().toLowerCase().toUpperCase().match(/\S+/g) ?? [];
}
