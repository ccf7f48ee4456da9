import type { Span } from '../database.ts';
import { listConversations } from './conversations.ts';
import { db, type ChatMessage, type Conversation } from '../database.ts';
import { branchThrough } from './message-tree.ts';
import { withoutAccents } from './search-accents.ts';
import { lookUp } from './search-lookup.ts';
import {
  conversationsIn,
  foldedWords,
  isIndexed,
  searchTables,
  spansOfTime,
} from './search-ranges.ts';

export interface SearchHit {
  conversation: Conversation;
  /** The message that matches, with the words around the match. Absent where the title does. */
  found?: { messageId: string; excerpt: string };
}

const EXCERPT_BEFORE = 16;
const EXCERPT_LENGTH = 90;
const READ_AT_ONCE = 50;

/** The newest conversations that hold every word of the query, in their title or on any branch. */
export async function searchConversations(query: string, limit = Infinity): Promise<SearchHit[]> {
  const plain = withoutAccents(query);
  const words = plain.split(/\s+/).filter(Boolean).map(literalPattern);
  if (words.length === 0) {
    return (await listConversations(limit)).map((conversation) => ({ conversation }));
  }
  return db.transaction('r', [db.conversations, db.messages, ...searchTables()], async () => {
    const hits: SearchHit[] = [];
    for (const span of await spansOfTime()) {
      // The index only says where to look. The text itself decides.
      const times = isIndexed(span) ? await lookUp(span, foldedWords(plain)) : await timesIn(span);
      while (times.length > 0 && hits.length < limit) {
        const some = times.splice(0, READ_AT_ONCE);
        const candidates = (await Promise.all(some.map(conversationsAt))).flat();
        const found = await Promise.all(candidates.map((each) => match(each, words)));
        hits.push(...found.filter((hit) => hit !== null));
      }
      if (hits.length >= limit) break;
    }
    return hits.slice(0, limit);
  });
}

async function timesIn(span: Span): Promise<number[]> {
  const conversations = await conversationsIn(span).toArray();
  return [...new Set(conversations.map(({ updatedAt }) => updatedAt))].reverse();
}

async function conversationsAt(updatedAt: number): Promise<Conversation[]> {
  return (await db.conversations.where({ updatedAt }).toArray()).reverse();
}

async function match(conversation: Conversation, words: RegExp[]): Promise<SearchHit | null> {
  const title = withoutAccents(conversation.title);
  const wanted = words.filter((word) => !word.test(title));
  if (wanted.length === 0) return { conversation };
  const messages = await db.messages.where({ conversationId: conversation.id }).toArray();
  const open = branchThrough(messages, conversation.throughId).map(({ message }) => message);
  const missing = new Set(wanted);
  let best: { message: ChatMessage; held: RegExp[] } | undefined;
  // The message with the most words is shown. Of equals, one on the open branch comes first.
  for (const message of new Set([...open, ...messages])) {
    const text = withoutAccents(message.text);
    const held = wanted.filter((word) => word.test(text));
    for (const word of held) missing.delete(word);
    if (held.length > (best?.held.length ?? 0)) best = { message, held };
    if (held.length === wanted.length) break;
  }
  if (!best || missing.size > 0) return null;
  const { id: messageId, text } = best.message;
  return { conversation, found: { messageId, excerpt: excerptOf(text.normalize(), best.held[0]) } };
}

function literalPattern(word: string): RegExp {
  return new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'iu');
}

function excerptOf(text: string, word: RegExp): string {
  const plainIndex = withoutAccents(text).search(word);
  // Some letters become two, so the place in the text itself may be earlier.
  const index = Math.max(0, 2 * plainIndex - withoutAccents(text.slice(0, plainIndex)).length);
  const earliest = Math.max(0, index - EXCERPT_BEFORE);
  const start = earliest && earliest + text.slice(earliest, index).indexOf(' ') + 1;
  const excerpt = text.slice(start, start + EXCERPT_LENGTH).replace(/\p{Surrogate}/gu, '');
  return (start > 0 ? '…' : '') + excerpt.replace(/\s+/g, ' ').trim();
}
