import type { ModelChoice } from '../../lab/runs/run.ts';
import { rowsOfReplies } from '../../lab/tuning/from-chat.ts';
import { experimentRows } from '../../lab/tuning/from-experiment.ts';
import type { Row } from '../../lab/tuning/row.ts';
import { historyOf } from '../../store/chat/history.ts';
import { experimentStore } from '../../store/runs/runs.ts';
import { chatExchanges, finishedItems } from '../../store/tuning/gather.ts';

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
