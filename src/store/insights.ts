import type { Thumb } from '../lab/insights/blind.ts';
import { replyOf, type Reply } from '../lab/insights/replies.ts';
import { db } from './database.ts';
import type { ChatMessage } from './message-tree.ts';
import { catchUpFacts } from './trace-facts.ts';

/** Every reply of chat that has ended. The traces of experiments and probes have no message. */
export interface ChatRecord {
  /** Oldest first, and without the sealed ones: a count that moved would give an arm away. */
  replies: Reply[];
  /** Replies of a blind test that are neither rated nor revealed, oldest first. */
  sealedIds: string[];
  messages: Map<string, ChatMessage>;
}

const NO_THUMBS: ReadonlyMap<string, Thumb> = new Map();

/** `onProgress` is heard only where many replies have yet to be read for the first time. */
export async function loadChatRecord(
  onProgress?: (done: number, total: number) => void,
): Promise<ChatRecord> {
  const messages = new Map((await db.messages.toArray()).map((message) => [message.id, message]));
  const replyIds = [...messages.values()].flatMap(({ id, role }) =>
    role === 'assistant' ? id : [],
  );
  await catchUpFacts(replyIds, onProgress);
  const [allFacts, thumbs] = await Promise.all([db.traceFacts.toArray(), loadThumbs()]);

  const record: ChatRecord = { replies: [], sealedIds: [], messages };
  for (const facts of allFacts.sort((a, b) => a.createdAt - b.createdAt)) {
    if (!messages.has(facts.id)) continue;
    const { chosenId, reveal } = messages.get(facts.id)!;
    const reply = replyOf(facts, { chosenId, reveal, thumbs: thumbs.get(facts.id) ?? NO_THUMBS });
    if (reply.blind && reply.isFinished && !reveal) record.sealedIds.push(facts.id);
    else record.replies.push(reply);
  }
  return record;
}

/**
 * For `watch`: it reads little, and yet runs again when a reply ends, is rated or is deleted. To
 * watch the messages would be to load them all each second while a reply is written.
 */
export async function touchChatRecord(): Promise<void> {
  await Promise.all([db.traceFacts.count(), db.ratings.toCollection().primaryKeys()]);
}

async function loadThumbs(): Promise<Map<string, Map<string, Thumb>>> {
  const thumbs = new Map<string, Map<string, Thumb>>();
  for (const { traceId, stageId, thumb } of await db.ratings.toArray()) {
    thumbs.set(traceId, (thumbs.get(traceId) ?? new Map<string, Thumb>()).set(stageId, thumb));
  }
  return thumbs;
}
