import { listConversations, type Conversation } from './conversations.ts';
import { db } from './database.ts';

interface SearchHit {
  conversation: Conversation;
  /** The words around a match in a message; null where the title alone matches. */
  excerpt: string | null;
}

const EXCERPT_BEFORE = 16;
const EXCERPT_LENGTH = 90;

/** Conversations that hold every word of the query, in their title or on any branch. */
export async function searchConversations(query: string): Promise<SearchHit[]> {
  const words = query.normalize().split(/\s+/).filter(Boolean).map(literalPattern);
  const searches = new Map(
    (await listConversations()).map((conversation) => {
      const missing = words.filter((word) => !word.test(conversation.title.normalize()));
      return [conversation.id, { conversation, missing, excerpt: null as string | null }];
    }),
  );
  if (words.length > 0) {
    await db.messages.each((message) => {
      const search = searches.get(message.conversationId);
      if (!search?.missing.length) return;
      const text = message.text.normalize();
      search.missing = search.missing.filter((word) => {
        const index = text.search(word);
        if (index >= 0) search.excerpt ??= excerptAt(text, index);
        return index < 0;
      });
    });
  }
  return [...searches.values()]
    .filter(({ missing }) => missing.length === 0)
    .map(({ conversation, excerpt }) => ({ conversation, excerpt }));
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
