import type { Span } from '../database.ts';
import { db, type SearchPostings, type SearchRange } from '../database.ts';
import { preloadIndex } from './search-lookup.ts';
import {
  conversationsIn,
  dropRanges,
  foldedWords,
  isIndexed,
  searchTables,
  spansOfTime,
} from './search-ranges.ts';

const LOCK = 'second-thought:search-index';

/** In messages. Fewer than `least` are as quickly read as looked up; `full` is about a range. */
const SIZES = { least: 40, full: 2000 };

/**
 * Indexes whatever no range covers, a conversation at a time, and holds up no other work. Search
 * finds the same without it. That is also how stored, restored and imported chats get their index.
 */
export async function updateSearchIndex(sizes = SIZES): Promise<void> {
  await navigator.locks.request(LOCK, { ifAvailable: true }, async (lock) => {
    if (!lock) return;
    await dropRanges(({ state }) => state === 'claimed');
    const spans = await spansOfTime();
    for (const [at, gap] of spans.entries()) {
      if (isIndexed(gap) || !(await nextRange(gap, sizes))) continue;
      const older = spans.at(at + 1);
      let { after } = older && isIndexed(older) && older.state === 'partial' ? older : gap;
      for (let range; (range = await nextRange({ after, upTo: gap.upTo }, sizes));) {
        await build(range);
        after = range.upTo;
      }
    }
  });
  await preloadIndex();
}

/** The oldest part of a gap, or null where too little is in it. */
async function nextRange(gap: Span, { least, full }: typeof SIZES): Promise<SearchRange | null> {
  const range = { id: crypto.randomUUID(), after: gap.after };
  let [messages, upTo] = [0, gap.after];
  for (const { length, updatedAt } of await conversationsIn(gap).limit(full).toArray()) {
    [messages, upTo] = [messages + Math.max(1, length), updatedAt];
    if (messages >= full) return { ...range, upTo, state: 'full' };
  }
  return messages < least ? null : { ...range, upTo, state: 'partial' };
}

async function build(range: SearchRange): Promise<void> {
  const { id, after, upTo } = range;
  await db.searchRanges.add({ ...range, state: 'claimed' });
  const times: number[] = [];
  const placesOf = new Map<string, number[]>();
  for (const conversation of await conversationsIn(range).reverse().toArray()) {
    if (times.at(-1) !== conversation.updatedAt) times.push(conversation.updatedAt);
    const place = times.length - 1;
    const messages = await db.messages.where('conversationId').equals(conversation.id).toArray();
    for (const text of [conversation.title, ...messages.map((message) => message.text)]) {
      for (const word of foldedWords(text)) {
        const places = placesOf.get(word);
        if (!places) placesOf.set(word, [place]);
        else if (places.at(-1) !== place) places.push(place);
      }
    }
  }
  await db.transaction('rw', searchTables(), async () => {
    if (!(await db.searchRanges.get(id))) return;
    await dropRanges((other) => other.after < upTo && after < other.upTo);
    await db.searchRanges.add(range);
    await db.searchWords.add({ id, lines: [...placesOf.keys(), ''].join('\n') });
    await db.searchPostings.add({ id, times, ...flatten([...placesOf.values()]) });
  });
}

function flatten(lists: number[][]): Pick<SearchPostings, 'starts' | 'places'> {
  const starts = new Uint32Array(lists.length + 1);
  lists.forEach((list, at) => (starts[at + 1] = starts[at] + list.length));
  const places = new Uint16Array(starts[lists.length]);
  lists.forEach((list, at) => places.set(list, starts[at]));
  return { starts, places };
}
