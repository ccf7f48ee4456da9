import { badInput } from '../../engine/fault.ts';
import { baselineFiguresOf, typicalOf, type Baseline } from '../../lab/insights/baseline.ts';
import type { Thumb } from '../../lab/insights/blind.ts';
import type { TraceRecord } from '../../lab/insights/otel/spans.ts';
import { replyOf, type Reply } from '../../lab/insights/replies.ts';
import type { CriticPrompt } from '../../reflection/critic-prompt.ts';
import { DEFAULT_SETTINGS } from '../../reflection/settings.ts';
import { db, type ChatMessage } from '../database.ts';
import { catchUpFacts } from './facts.ts';
import { loadTrace } from '../traces.ts';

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

/** Each finished trace with its thumbs and its judgement, read only when it is asked for. */
export async function* traceRecords(ids: string[]): AsyncGenerator<TraceRecord> {
  for (const id of ids) {
    const [trace, message, ratings, judgement] = await Promise.all([
      loadTrace(id),
      db.messages.get(id),
      db.ratings.where('traceId').equals(id).toArray(),
      db.judgements.get(id),
    ]);
    if (trace?.outcome)
      yield { trace, conversationId: message?.conversationId, ratings, judgement };
  }
}

/** The newest first. */
export async function listBaselines(): Promise<Baseline[]> {
  return (await db.baselines.toArray()).sort((a, b) => b.savedAt - a.savedAt);
}

/** Its settings are those that the replies were written with, which may no longer be in force. */
export async function saveBaseline(
  replies: Reply[],
  label: string,
  criticPrompt: CriticPrompt,
): Promise<void> {
  const { id, strategy } = typicalOf(replies);
  const trace = await db.traces.get(id);
  if (!trace) throw badInput('Some of these replies have just been deleted. Try again.');
  const { signal, maxTokens, ...settings } = { ...DEFAULT_SETTINGS, ...trace.settings };
  // Thorough's threshold of 0 is its own, and no setting of the person's.
  const threshold = strategy === 'thorough' ? null : settings.threshold;
  const feedback = settings.feedback === 'sql' ? 'none' : settings.feedback;
  await db.baselines.add({
    id: crypto.randomUUID(),
    savedAt: Date.now(),
    label,
    ...baselineFiguresOf(replies),
    settings: { ...settings, threshold, feedback, strategy, criticPrompt },
  });
}

export function deleteBaseline(id: string): Promise<void> {
  return db.baselines.delete(id);
}
