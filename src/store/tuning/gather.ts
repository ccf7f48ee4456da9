import type { FinishedItem } from '../../lab/experiments/experiment.ts';
import type { RatedReply } from '../../lab/tuning/from-chat.ts';
import { db, type ChatMessage } from '../database.ts';
import { experimentStore } from '../runs/runs.ts';
import { sealedAmong } from '../chat/ratings.ts';
import { loadTrace } from '../traces.ts';

/** A message of the person's, with the turns above it and every reply to it. */
export interface Exchange {
  turns: ChatMessage[];
  replies: RatedReply[];
}

/** One conversation at a time, so that their traces need not fit in memory together. */
export async function* chatExchanges(): AsyncGenerator<Exchange> {
  for (const id of await db.conversations.orderBy('updatedAt').primaryKeys()) {
    const messages = await db.messages.where('conversationId').equals(id).sortBy('sequence');
    const sealed = await sealedAmong(messages.map((message) => message.id));
    const byId = new Map(messages.map((message) => [message.id, message]));
    // What the chat hides must not show here: a held draft, or which arm a blind turn was.
    const shown = messages.filter(
      (one) => one.role === 'assistant' && !one.held && !sealed.has(one.id),
    );
    for (const asked of messages.filter(({ role }) => role === 'user')) {
      const answers = shown.filter(({ parentId }) => parentId === asked.id);
      const replies = (await Promise.all(answers.map(loadReply))).flat();
      const turns = [asked];
      for (let above; (above = byId.get(turns[0].parentId ?? ''));) turns.unshift(above);
      yield { turns, replies };
    }
  }
}

async function loadReply({ id, chosenId }: ChatMessage): Promise<RatedReply[]> {
  const trace = await loadTrace(id);
  // Without its passages, such an answer would teach the model to cite what it has not read.
  if (!trace?.outcome || trace.sources) return [];
  return [{ trace, chosenId, ratings: await db.ratings.where('traceId').equals(id).toArray() }];
}

export async function* finishedItems(experimentId: string): AsyncGenerator<FinishedItem> {
  for (const result of await experimentStore.loadResults(experimentId)) {
    const traces = await Promise.all(result.arms.map(({ traceId }) => loadTrace(traceId)));
    if (traces.every((trace) => trace !== null)) yield { result, traces };
  }
}
