import { db, type ChatMessage, type Conversation } from '../database.ts';
import { branchThrough } from './message-tree.ts';

// Search is a scan in memory. A word may match anywhere inside another, which scripts without
// spaces need and an index of terms cannot give.

/** A conversation with its title and messages, and the text of each without accents. */
export interface SearchableChat {
  conversation: Conversation;
  plainTitle: string;
  plainTexts: Map<ChatMessage, string>;
}

export interface SearchHit {
  conversation: Conversation;
  /** The message that matches, with the words around the match. Absent where the title does. */
  found?: { messageId: string; excerpt: string };
}

const EXCERPT_BEFORE = 16;
const EXCERPT_LENGTH = 90;

/** Reads every chat, newest first. Call it once for a search, and not for each keystroke. */
export async function loadSearchableChats(): Promise<SearchableChat[]> {
  const [conversations, messages] = await db.transaction('r', db.conversations, db.messages, () =>
    Promise.all([db.conversations.orderBy('updatedAt').toArray(), db.messages.toArray()]),
  );
  const chats = new Map<string, SearchableChat>();
  for (const conversation of conversations.reverse()) {
    const plainTitle = withoutAccents(conversation.title);
    chats.set(conversation.id, { conversation, plainTitle, plainTexts: new Map() });
  }
  for (const message of messages) {
    chats.get(message.conversationId)?.plainTexts.set(message, withoutAccents(message.text));
  }
  return [...chats.values()];
}

/** The first chats that hold every word of the query, in their title or on any branch. */
export function searchChats(chats: SearchableChat[], query: string, limit = Infinity): SearchHit[] {
  const words = withoutAccents(query).split(/\s+/).filter(Boolean).map(literalPattern);
  const hits: SearchHit[] = [];
  for (const chat of chats) {
    const hit = match(chat, words);
    if (hit && hits.push(hit) >= limit) break;
  }
  return hits;
}

function match(chat: SearchableChat, words: RegExp[]): SearchHit | null {
  const { conversation, plainTitle, plainTexts } = chat;
  const wanted = words.filter((word) => !word.test(plainTitle));
  if (wanted.length === 0) return { conversation };
  const texts = [...plainTexts.values()];
  if (!wanted.every((word) => texts.some((text) => word.test(text)))) return null;

  // The message with the most words is shown. Of equals, one on the open branch comes first.
  const messages = [...plainTexts.keys()];
  const open = branchThrough(messages, conversation.throughId).map(({ message }) => message);
  const [{ message, matched }] = [...new Set([...open, ...messages])]
    .map((message) => ({
      message,
      matched: wanted.filter((word) => word.test(plainTexts.get(message)!)),
    }))
    .sort((a, b) => b.matched.length - a.matched.length);
  const excerpt = excerptOf(message.text.normalize(), matched[0]);
  return { conversation, found: { messageId: message.id, excerpt } };
}

function literalPattern(word: string): RegExp {
  return new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'iu');
}

function excerptOf(text: string, word: RegExp): string {
  const plainIndex = withoutAccents(text).search(word);
  // Some letters become two, so the position in the original text may be earlier.
  const index = Math.max(0, 2 * plainIndex - withoutAccents(text.slice(0, plainIndex)).length);
  const earliest = Math.max(0, index - EXCERPT_BEFORE);
  const start = earliest && earliest + text.slice(earliest, index).indexOf(' ') + 1;
  const excerpt = text.slice(start, start + EXCERPT_LENGTH).replace(/\p{Surrogate}/gu, '');
  return (start > 0 ? '…' : '') + excerpt.replace(/\s+/g, ' ').trim();
}

/** Letters that Unicode does not decompose into a base letter and a mark. */
const PLAIN_LETTERS: Record<string, string> = {
  æ: 'ae',
  đ: 'd',
  ı: 'i',
  ł: 'l',
  ø: 'o',
  œ: 'oe',
  ß: 'ss',
};
const UNDECOMPOSED_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join('')}]`, 'giu');
// The Greek iota subscript is kept, because in capitals it is a letter of its own.
const ACCENT = /[\u0300-\u0344]|[\u0346-\u036f]/g;

/** Turns "Zoë" into "Zoe" and "Søren" into "Soren". Marks that scripts such as Japanese need stay. */
function withoutAccents(text: string): string {
  return text
    .normalize('NFD')
    .replace(ACCENT, '')
    .normalize()
    .replace(UNDECOMPOSED_LETTER, (letter) => PLAIN_LETTERS[letter.toLowerCase()]);
}
