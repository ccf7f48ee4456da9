import { badInput } from '../../engine/fault.ts';
import { closeInterrupted } from '../../reflection/trace.ts';
import type { ExportedConversation, ExportedMessage } from './conversation-file.ts';
import { loadConversation } from './conversations.ts';
import { db, type ChatMessage } from '../database.ts';
import { reveal, blindedAmong } from './ratings.ts';
import { loadTrace, saveTrace } from '../traces.ts';

// An id goes into the page's address, and must not look like that of a run's trace.
const PLAIN_ID = /^[\w-]{1,64}$/;

/** The ids of its replies whose arm in a blind test the person does not know yet. */
export async function blindedIn(id: string): Promise<string[]> {
  const ids = await db.messages.where('conversationId').equals(id).primaryKeys();
  return [...(await blindedAmong(ids))];
}

/** A trace gives away the arm of a blind reply, so no thumb after an export counts as blind. */
export async function exportConversation(id: string): Promise<ExportedConversation> {
  await reveal(await blindedIn(id));
  return loadForExport(id);
}

/** A reply that is still being written comes as far as it has got. */
export async function loadForExport(id: string): Promise<ExportedConversation> {
  const content = await loadConversation(id);
  if (!content) throw badInput('This chat has been deleted.');
  const { length, leftIds, ...conversation } = content.conversation;
  const ordered = content.messages.toSorted((a, b) => a.sequence - b.sequence);
  return { ...conversation, messages: await Promise.all(ordered.map(withDetails)) };
}

/** Adds a conversation beside the others, whole or not at all, and resolves with its id. */
export function importConversation(given: ExportedConversation): Promise<string> {
  const tables = [db.conversations, db.messages, db.traces, db.stages, db.ratings];
  return db.transaction('rw', tables, async () => {
    const { messages, ...conversation } = (await canKeepIds(given)) ? given : withNewIds(given);
    const title = conversation.title.trim() ? conversation.title : 'Imported chat';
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
}: ChatMessage): Promise<ExportedMessage> {
  if (message.role === 'user') return { ...message, trace: null, ratings: [] };
  const ratings = await db.ratings.where('traceId').equals(message.id).toArray();
  return {
    ...message,
    trace: await loadTrace(message.id),
    ratings: ratings.map(({ traceId, ...rating }) => rating),
  };
}

async function canKeepIds({ id, messages }: ExportedConversation): Promise<boolean> {
  const ids = messages.map((message) => message.id);
  const taken = [
    await db.conversations.get(id),
    ...(await db.messages.bulkGet(ids)),
    ...(await db.traces.bulkGet(ids)),
  ];
  return !taken.some(Boolean) && [id, ...ids].every((each) => PLAIN_ID.test(each));
}

function withNewIds(conversation: ExportedConversation): ExportedConversation {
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
