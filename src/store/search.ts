import { listConversations, type Conversation } from './conversations.ts';
import { db } from './database.ts';
import { lookUp } from './search-lookup.ts';
import {
  conversationsIn,
  foldedWords,
  isIndexed,
  searchTables,
  spansOfTime,
  type Span,
} from './search-ranges.ts';

interface SearchHit {
  conversation: Conversation;
  /** The words around a match in a message; null where the title alone matches. */
  excerpt: string | null;
}

const EXCERPT_BEFORE = 16;
const EXCERPT_LENGTH = 90;
const READ_AT_ONCE = 50;

/** The newest conversations that hold every word of the query, in their title or on any branch. */
export async function searchConversations(query: string, limit = Infinity): Promise<SearchHit[]> {
  const words = query.normalize().split(/\s+/).filter(Boolean).map(literalPattern);
  if (words.length === 0) {
    return (await listConversations(limit)).map((conversation) => ({
      conversation,
      excerpt: null,
    }));
  }
  return db.transaction('r', [db.conversations, db.messages, ...searchTables()], async () => {
    const hits: SearchHit[] = [];
    for (const span of await spansOfTime()) {
      // The index only says where to look. The text itself decides.
      const times = isIndexed(span) ? await lookUp(span, foldedWords(query)) : await timesIn(span);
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
  let missing = words.filter((word) => !word.test(conversation.title.normalize()));
  let excerpt: string | null = null;
  const messages = db.messages.where({ conversationId: conversation.id });
  for (const message of missing.length > 0 ? await messages.toArray() : []) {
    const text = message.text.normalize();
    missing = missing.filter((word) => {
      const index = text.search(word);
      if (index >= 0) excerpt ??= excerptAt(text, index);
      return index < 0;
    });
    if (missing.length === 0) break;
  }
  return missing.length === 0 ? { conversation, excerpt } : null;
}

function literalPattern(word: string): RegExp {
  return new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'iu');
}

function excerptAt(text: string, index: number): string {
  const earliest = Math.max(0, index - EXCERPT_BEFORE);
  const start = earliest && earliest + text.slice(earliest, index).indexOf(' ') + 1;
  const excerpt = text.slice(start, start + EXCERPT_LENGTH).replace(/\p{Surrogate}/gu, '');
  return (start > 0 ? '…' : '') + excerpt.replace(/\s+/g, ' ').trim();
}
