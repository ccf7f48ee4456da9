import type { Collection, Table } from 'dexie';
import { db, type Conversation, type SearchRange, type Span } from '../database.ts';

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
