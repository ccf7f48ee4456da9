import { db, type SearchPostings, type SearchRange } from '../database.ts';
import { withoutAccents } from './search-accents.ts';
import { isIndexed, spansOfTime } from './search-ranges.ts';

/** The words of each range without accents, by its id. A range never changes, so these are never out of date. */
const vocabularies = new Map<string, string>();

/** Reads the words of the ranges that there are now, and forgets those of any others. */
export async function preloadIndex(): Promise<void> {
  const ids = (await spansOfTime()).filter(isIndexed).map(({ id }) => id);
  for (const id of vocabularies.keys()) if (!ids.includes(id)) vocabularies.delete(id);
  const wanted = ids.filter((id) => !vocabularies.has(id));
  for (const row of await db.searchWords.bulkGet(wanted)) {
    if (row) vocabularies.set(row.id, withoutAccents(row.lines));
  }
}

/** The `updatedAt` of the conversations in a range that hold all these folded words, newest first. */
export async function lookUp({ id }: SearchRange, words: string[]): Promise<number[]> {
  const lines = vocabularies.get(id) ?? withoutAccents((await db.searchWords.get(id))!.lines);
  vocabularies.set(id, lines);
  if (!words.every((word) => lines.includes(word))) return [];
  const postings = (await db.searchPostings.get(id))!;
  const holders = words.map((word) => holdersOf(word, lines, postings));
  return postings.times.filter((_, place) => holders.every((holds) => holds[place]));
}

function holdersOf(word: string, lines: string, postings: SearchPostings): Uint8Array {
  const { times, starts, places } = postings;
  const holds = new Uint8Array(times.length);
  let [line, end] = [0, lines.indexOf('\n')];
  for (let at = lines.indexOf(word); at >= 0; at = lines.indexOf(word, end)) {
    for (; end < at; line++) end = lines.indexOf('\n', end + 1);
    for (let entry = starts[line]; entry < starts[line + 1]; entry++) holds[places[entry]] = 1;
  }
  return holds;
}
