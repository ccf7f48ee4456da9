import type { Message } from '../../engine/model.ts';
import type { ModelChoice } from '../../lab/runs/run.ts';
import { experimentRows, rowsOfReplies, type RatedReply } from '../../lab/tuning/from-traces.ts';
import type { Row } from '../../lab/tuning/row.ts';
import { historyOf } from '../chat/history.ts';
import { blindedAmong } from '../chat/ratings.ts';
import { db, type ChatMessage } from '../database.ts';
import { experimentStore } from '../runs/runs.ts';
import { loadTrace } from '../traces.ts';

export interface Gathered {
  rows: Row[];
  /** The model that wrote the first answers, if that is known. */
  generator?: ModelChoice;
}

/** Reads the replies to one message at a time, because all traces together may not fit in memory. */
export async function gatherChats(): Promise<Gathered> {
  const rows: Row[] = [];
  for (const id of await db.conversations.orderBy('updatedAt').primaryKeys()) {
    const messages = await db.messages.where('conversationId').equals(id).sortBy('sequence');
    const blinded = await blindedAmong(messages.map((message) => message.id));
    // A row must not show what the chat hides: a held draft, or the arm of a blind turn.
    const shown = messages.filter(
      (one) => one.role === 'assistant' && !one.held && !blinded.has(one.id),
    );
    const byId = new Map(messages.map((message) => [message.id, message]));
    for (const question of messages.filter(({ role }) => role === 'user')) {
      const answers = shown.filter(({ parentId }) => parentId === question.id);
      const replies = (await Promise.all(answers.map(loadReply))).flat();
      // A trace may lack its conversation, and the system prompt is then unknown.
      const prompt = replies[0]?.trace.messages ?? historyOf('', turnsDownTo(question, byId));
      rows.push(...rowsOfReplies(prompt, replies));
    }
  }
  return { rows };
}

export async function gatherExperiment(id: string): Promise<Gathered> {
  const experiment = await experimentStore.loadPlan(id);
  const rowsOf = experimentRows(experiment);
  const rows: Row[] = [];
  for (const result of await experimentStore.loadResults(id)) {
    const traces = await Promise.all(result.arms.map(({ traceId }) => loadTrace(traceId)));
    if (traces.every((trace) => trace !== null)) rows.push(...rowsOf({ result, traces }));
  }
  return { rows, generator: experiment.models[0] };
}

async function loadReply({ id, chosenId }: ChatMessage): Promise<RatedReply[]> {
  const trace = await loadTrace(id);
  // Without its passages, an answer from sources would teach the model to cite what it has not read.
  if (!trace?.outcome || trace.sources) return [];
  // Code wrote the words of a withheld answer, and its guess may have been right.
  if (trace.outcome.kind === 'withheld') return [];
  return [{ trace, chosenId, ratings: await db.ratings.where('traceId').equals(id).toArray() }];
}

function turnsDownTo(last: ChatMessage, byId: Map<string, ChatMessage>): Message[] {
  const turns = [last];
  for (let parent; (parent = byId.get(turns[0].parentId ?? ''));) turns.unshift(parent);
  return turns.map(({ role, text }) => ({ role, content: text }));
}
