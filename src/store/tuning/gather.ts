import type { FinishedItem } from '../../lab/experiments/experiment.ts';
import type { ModelChoice } from '../../lab/runs/run.ts';
import { experimentRows, rowsOfReplies, type RatedReply } from '../../lab/tuning/from-traces.ts';
import type { Row } from '../../lab/tuning/row.ts';
import { historyOf } from '../chat/history.ts';
import { blindedAmong } from '../chat/ratings.ts';
import { db, type ChatMessage } from '../database.ts';
import { experimentStore } from '../runs/runs.ts';
import { loadTrace } from '../traces.ts';

/** A message of the person's, with the turns above it and every reply to it. */
interface Exchange {
  turns: ChatMessage[];
  replies: RatedReply[];
}

/** One conversation at a time, so that their traces need not fit in memory together. */
export async function* chatExchanges(): AsyncGenerator<Exchange> {
  for (const id of await db.conversations.orderBy('updatedAt').primaryKeys()) {
    const messages = await db.messages.where('conversationId').equals(id).sortBy('sequence');
    const sealed = await blindedAmong(messages.map((message) => message.id));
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

async function* finishedItems(experimentId: string): AsyncGenerator<FinishedItem> {
  for (const result of await experimentStore.loadResults(experimentId)) {
    const traces = await Promise.all(result.arms.map(({ traceId }) => loadTrace(traceId)));
    if (traces.every((trace) => trace !== null)) yield { result, traces };
  }
}

export interface Gathered {
  rows: Row[];
  /** The model that wrote the first answers, where that is one model. */
  writer?: ModelChoice;
}

export async function gatherChats(): Promise<Gathered> {
  const rows: Row[] = [];
  for await (const { turns, replies } of chatExchanges()) {
    const said = turns.map(({ role, text }) => ({ role, content: text }));
    // Older traces do not hold their conversation, whose system prompt is then unknown.
    const prompt = replies[0]?.trace.messages ?? historyOf('', said);
    rows.push(...rowsOfReplies(prompt, replies));
  }
  return { rows };
}

export async function gatherExperiment(id: string): Promise<Gathered> {
  const experiment = await experimentStore.loadPlan(id);
  const rowsOf = experimentRows(experiment);
  const rows: Row[] = [];
  for await (const item of finishedItems(id)) rows.push(...rowsOf(item));
  return { rows, writer: experiment.models[0] };
}
