import { badInput } from '../../engine/fault.ts';
import { baselineFiguresOf, typicalReply, type Baseline } from '../../lab/insights/baseline.ts';
import type { Thumb } from '../../lab/insights/blind.ts';
import type { TraceRecord } from '../../lab/insights/otel.ts';
import { replyOf, type Reply } from '../../lab/insights/replies.ts';
import type { CriticPrompt } from '../../reflection/critic-prompt.ts';
import { DEFAULT_SETTINGS } from '../../reflection/settings.ts';
import { db, watch, type ChatMessage } from '../database.ts';
import { loadTrace } from '../traces.ts';
import { deriveMissingFacts } from './facts.ts';

/** Every chat reply that has ended. Traces of experiments and probes are not included. */
export interface ChatRecord {
  /**
   * Oldest first. Blinded replies are left out, since a count that changed would reveal their arm.
   */
  replies: Reply[];
  /** Replies of a blind test that are neither rated nor revealed, oldest first. */
  blindedIds: string[];
  messages: Map<string, ChatMessage>;
}

const NO_THUMBS: ReadonlyMap<string, Thumb> = new Map();

/** `onProgress` is called only if the facts of many replies have yet to be derived. */
export async function loadChatRecord(
  onProgress?: (done: number, total: number) => void,
): Promise<ChatRecord> {
  const messages = new Map((await db.messages.toArray()).map((message) => [message.id, message]));
  const replyIds = [...messages.values()].flatMap(({ id, role }) =>
    role === 'assistant' ? id : [],
  );
  await deriveMissingFacts(replyIds, onProgress);
  const [allFacts, thumbs] = await Promise.all([db.traceFacts.toArray(), loadThumbs()]);

  const record: ChatRecord = { replies: [], blindedIds: [], messages };
  for (const facts of allFacts.sort((a, b) => a.createdAt - b.createdAt)) {
    if (!messages.has(facts.id)) continue;
    const { chosenId, reveal } = messages.get(facts.id)!;
    const reply = replyOf(facts, { chosenId, reveal, thumbs: thumbs.get(facts.id) ?? NO_THUMBS });
    if (reply.blind && reply.isFinished && !reveal) record.blindedIds.push(facts.id);
    else record.replies.push(reply);
  }
  return record;
}

interface RecordListeners {
  onRecord(record: ChatRecord): void;
  onProgress(done: number, total: number): void;
  onError(error: unknown): void;
}

/** Loads the record now, again when a reply ends, is rated or is deleted, and on `reload`. */
export function watchChatRecord({ onRecord, onProgress, onError }: RecordListeners): {
  reload: () => void;
  stop: () => void;
} {
  let [isLoading, isStale] = [false, false];
  // One load runs at a time, and any changes during it cause one more.
  async function load(): Promise<void> {
    isStale = true;
    if (isLoading) return;
    isLoading = true;
    try {
      while (isStale) {
        isStale = false;
        onRecord(await loadChatRecord(onProgress));
      }
    } finally {
      isLoading = false;
    }
  }
  const reload = (): void => void load().catch(onError);
  // Watching the messages would load them all each second while a reply streams.
  const changes = (): Promise<unknown> =>
    Promise.all([db.traceFacts.count(), db.ratings.toCollection().primaryKeys()]);
  return { reload, stop: watch(changes, reload, onError) };
}

async function loadThumbs(): Promise<Map<string, Map<string, Thumb>>> {
  const thumbs = new Map<string, Map<string, Thumb>>();
  for (const { traceId, stageId, thumb } of await db.ratings.toArray()) {
    thumbs.set(traceId, (thumbs.get(traceId) ?? new Map<string, Thumb>()).set(stageId, thumb));
  }
  return thumbs;
}

/** Yields each finished trace with its ratings and its judgement, one at a time. */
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

/** Lists the baselines, newest first. */
export async function listBaselines(): Promise<Baseline[]> {
  return (await db.baselines.toArray()).sort((a, b) => b.savedAt - a.savedAt);
}

/** A baseline keeps the settings that its replies were written with, and not the current ones. */
export async function saveBaseline(
  replies: Reply[],
  label: string,
  criticPrompt: CriticPrompt,
): Promise<void> {
  const { id, strategy } = typicalReply(replies);
  const trace = await db.traces.get(id);
  if (!trace) throw badInput('Some of these replies have just been deleted. Try again.');
  const { signal, maxTokens, ...settings } = { ...DEFAULT_SETTINGS, ...trace.settings };
  // Thorough always uses a threshold of 0, which is not a setting of the user's.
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
