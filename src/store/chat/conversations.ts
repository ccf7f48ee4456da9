import { Fault } from '../../engine/fault.ts';
import { db, type ChatMessage, type Conversation } from '../database.ts';
import { lastAtOrBelow } from './message-tree.ts';

interface ConversationContent {
  conversation: Conversation;
  messages: ChatMessage[];
}

type NewMessage = Omit<ChatMessage, 'sequence' | 'chosenId'>;

export const TITLE_LENGTH = 80;

/** Lists the conversations, newest first. */
export function listConversations(limit = Infinity): Promise<Conversation[]> {
  return db.conversations.orderBy('updatedAt').reverse().limit(limit).toArray();
}

export function loadConversation(id: string): Promise<ConversationContent | null> {
  return db.transaction('r', db.conversations, db.messages, async () => {
    const conversation = await db.conversations.get(id);
    const messages = await db.messages.where('conversationId').equals(id).toArray();
    return conversation ? { conversation, messages } : null;
  });
}

/** Adds a message and opens its branch. A first message starts the conversation and names it. */
export function addMessage(fields: NewMessage): Promise<ChatMessage> {
  return db.transaction('rw', db.conversations, db.messages, async () => {
    const conversation = (await db.conversations.get(fields.conversationId)) ?? begin(fields);
    const message = { ...fields, sequence: conversation.length, chosenId: null };
    await db.messages.add(message);
    await db.conversations.put({
      ...conversation,
      updatedAt: Date.now(),
      ...(conversation.throughId !== message.parentId && { leftIds: visited(conversation) }),
      throughId: message.id,
      length: conversation.length + 1,
    });
    return message;
  });
}

/** Resolves with false where the message has been deleted. */
export async function updateMessage(
  id: string,
  changes: Partial<Pick<ChatMessage, 'text' | 'chosenId' | 'held' | 'leftOut'>>,
): Promise<boolean> {
  return (await db.messages.update(id, changes)) > 0;
}

/** Opens a branch through this message: the one that was last open below it, or else the newest. */
export function openBranch({
  conversationId,
  id,
}: Pick<ChatMessage, 'conversationId' | 'id'>): Promise<void> {
  return db.transaction('rw', db.conversations, db.messages, async () => {
    const content = await loadConversation(conversationId);
    if (!content) return;
    const leftIds = visited(content.conversation);
    const throughId = lastAtOrBelow(content.messages, id, leftIds) ?? id;
    await db.conversations.update(conversationId, { throughId, leftIds });
  });
}

function visited({ leftIds = [], throughId }: Conversation): string[] {
  return throughId ? [...leftIds.filter((id) => id !== throughId), throughId] : leftIds;
}

/** A blank title leaves the old one. */
export async function renameConversation(id: string, text: string): Promise<void> {
  const title = titleFrom(text);
  if (title) await db.conversations.update(id, { title });
}

/** The ids of the memories that were learned from a conversation's replies. */
export async function memoriesFrom(id: string): Promise<string[]> {
  const replyIds = new Set(await db.messages.where('conversationId').equals(id).primaryKeys());
  return db.memories.filter(({ traceId = '' }) => replyIds.has(traceId)).primaryKeys();
}

export async function deleteConversation(id: string, { withMemories = false } = {}): Promise<void> {
  // Loading traces.ts lazily keeps token packing off the first screen.
  const { deleteTraces } = await import('../traces.ts');
  const tables = [
    db.conversations,
    db.messages,
    db.sources,
    db.traces,
    db.stages,
    db.ratings,
    db.judgements,
    db.traceFacts,
    db.memories,
  ];
  return db.transaction('rw', tables, async () => {
    const messageIds = await db.messages.where('conversationId').equals(id).primaryKeys();
    if (withMemories) await db.memories.bulkDelete(await memoriesFrom(id));
    await deleteTraces(messageIds);
    await db.messages.bulkDelete(messageIds);
    await db.sources.where('conversationId').equals(id).delete();
    await db.conversations.delete(id);
  });
}

function begin({ conversationId: id, parentId, text }: NewMessage): Conversation {
  if (parentId !== null) {
    throw new Fault('bad-input', 'This conversation was deleted. Start a new chat to go on.');
  }
  const now = Date.now();
  return { id, title: titleFrom(text), createdAt: now, updatedAt: now, throughId: null, length: 0 };
}

function titleFrom(text: string): string {
  const line = text.trim().replace(/\s+/g, ' ');
  let title = '';
  for (const { segment } of new Intl.Segmenter().segment(line)) {
    if (title.length + segment.length > TITLE_LENGTH) return `${title.trimEnd()}…`;
    title += segment;
  }
  return title;
}
