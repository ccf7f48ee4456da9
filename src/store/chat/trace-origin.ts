import type { Experiment } from '../../lab/experiments/experiment.ts';
import type { Probe } from '../../lab/probes/probe.ts';
import type { Message } from '../../engine/model.ts';
import { db } from '../database.ts';
import { branchThrough, turnsUpTo } from './message-tree.ts';

/** What a stored trace belongs to. `recorded` is what the model read, if the trace has a copy. */
export type Origin =
  { turns: Message[]; recorded?: Message[] } | { experiment: Experiment } | { probe: Probe };

export async function isTraceStored(id: string): Promise<boolean> {
  return (await db.traces.where('id').equals(id).count()) > 0;
}

/** Null where it has been deleted. */
export async function originOf(traceId: string): Promise<Origin | null> {
  const turns = await turnsBefore(traceId);
  if (turns) return { turns, recorded: (await db.traces.get(traceId))?.messages };
  const [runId] = traceId.split(':');
  const experiment = await db.experimentPlans.get(runId);
  if (experiment) return { experiment };
  const probe = await db.probePlans.get(runId);
  return probe ? { probe } : null;
}

/** The conversation that leads to a reply, as it stands now. Null for a trace that is no reply. */
export async function turnsBefore(replyId: string): Promise<Message[] | null> {
  const reply = await db.messages.get(replyId);
  if (!reply) return null;
  const messages = await db.messages.where('conversationId').equals(reply.conversationId).toArray();
  return turnsUpTo(branchThrough(messages, replyId), replyId)
    .slice(0, -1)
    .map(({ message: { role, text } }) => ({ role, content: text }));
}
