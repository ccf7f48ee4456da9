import { badInput } from '../../engine/fault.ts';
import { closeInterrupted } from '../../reflection/trace.ts';
import type { WholeConversation, WholeMessage } from './conversation-file.ts';
import { loadConversation, searchedTables } from './conversations.ts';
import { db, type ChatMessage } from '../database.ts';
import { reveal, sealedAmong } from './ratings.ts';
import { dropIndexAt } from './search-ranges.ts';
import { loadTrace, saveTrace } from '../traces.ts';

// An id goes into the page's address, and must not look like that of a run's trace.
const PLAIN_ID = /^[\w-]{1,64}$/;

/** The ids of its replies whose arm in a blind test the person does not know yet. */
export async function sealedIn(id: string): Promise<string[]> {
  const ids = await db.messages.where('conversationId').equals(id).primaryKeys();
  return [...(await sealedAmong(ids))];
}

/** A trace gives away the arm of a blind reply, so no thumb after an export counts as blind. */
export async function exportConversation(id: string): Promise<WholeConversation> {
  await reveal(await sealedIn(id));
  return loadWholeConversation(id);
}

/** A reply that is still being written comes as far as it has got. */
export async function loadWholeConversation(id: string): Promise<WholeConversation> {
  const content = await loadConversation(id);
  if (!content) throw badInput('This chat has been deleted.');
  const { length, leftIds, ...conversation } = content.conversation;
  const ordered = content.messages.toSorted((a, b) => a.sequence - b.sequence);
  return { ...conversation, messages: await Promise.all(ordered.map(withDetails)) };
}

/** Adds a conversation beside the others, whole or not at all, and resolves with its id. */
export function importConversation(given: WholeConversation): Promise<string> {
  const tables = [...searchedTables(), db.traces, db.stages, db.ratings];
  return db.transaction('rw', tables, async () => {
    const { messages, ...conversation } = (await canKeepIds(given)) ? given : withNewIds(given);
    const title = conversation.title.trim() ? conversation.title : 'Imported chat';
    await dropIndexAt(conversation.updatedAt);
    await db.conversations.add({ ...conversation, title, length: messages.length });
    for (const [sequence, { trace, ratings, ...message }] of messages.entries()) {
      await db.messages.add({ ...message, conversationId: conversation.id, sequence });
      await db.ratings.bulkPut(ratings.map((rating) => ({ ...rating, traceId: message.id })));
      if (trace) await saveTrace(closeInterrupted(trace));
    }
    return conversation.id;
  });
}

async function withDetails({
  conversationId,
  sequence,
  ...message
}: ChatMessage): Promise<WholeMessage> {
  if (message.role === 'user') return { ...message, trace: null, ratings: [] };
  const ratings = await db.ratings.where('traceId').equals(message.id).toArray();
  return {
    ...message,
    trace: await loadTrace(message.id),
    ratings: ratings.map(({ traceId, ...rating }) => rating),
  };
}

async function canKeepIds({ id, messages }: WholeConversation): Promise<boolean> {
  const ids = messages.map((message) => message.id);
  const taken = [
    await db.conversations.get(id),
    ...(await db.messages.bulkGet(ids)),
    ...(await db.traces.bulkGet(ids)),
  ];
  return !taken.some(Boolean) && [id, ...ids].every((each) => PLAIN_ID.test(each));
}

function withNewIds(conversation: WholeConversation): WholeConversation {
  const fresh = new Map(conversation.messages.map(({ id }) => [id, crypto.randomUUID()]));
  const renamed = (id: string): string => fresh.get(id) ?? id;
  return {
    ...conversation,
    id: crypto.randomUUID(),
    throughId: conversation.throughId && renamed(conversation.throughId),
    messages: conversation.messages.map(({ id, parentId, trace, ...message }) => ({
      ...message,
      id: renamed(id),
      parentId: parentId && renamed(parentId),
      trace: trace && {
        ...trace,
        id: renamed(id),
        promptId: renamed(trace.promptId),
        stages: trace.stages.map((stage) => ({ ...stage, promptId: renamed(stage.promptId) })),
      },
    })),
  };
}
