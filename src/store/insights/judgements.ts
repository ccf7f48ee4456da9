import type { LanguageModel } from '../../engine/model.ts';
import { hasRevision, judgeTrace, type Judgement } from '../../lab/insights/judge.ts';
import { turnsBefore } from '../chat/history.ts';
import { db, type Rating } from '../database.ts';
import { runningIds } from '../runs/runs.ts';
import { loadTrace } from '../traces.ts';

export type JudgeActivity = 'idle' | 'judging' | 'giving-way';

const LOCK = 'second-thought:judge';
/** How long nothing else must have run before the judge begins. */
const QUIET_MS = 2000;

/** Judges every reply that has no judgement yet. Only one tab does so at a time. */
export async function judgeWhenIdle(
  judge: LanguageModel,
  signal: AbortSignal,
  onActivity: (activity: JudgeActivity) => void,
): Promise<void> {
  const pause = async (): Promise<void> => {
    await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
    signal.throwIfAborted();
  };
  await navigator.locks.request(LOCK, { signal }, async () => {
    await pause();
    for (const id of await unjudgedIds()) {
      // An experiment times its own stages, which a judge running beside it would slow.
      while ((await runningIds()).length > 0) {
        onActivity('giving-way');
        await pause();
      }
      const [trace, turns] = await Promise.all([loadTrace(id), turnsBefore(id)]);
      signal.throwIfAborted();
      if (!trace || !turns) continue;
      onActivity('judging');
      await saveJudgement(await judgeTrace(judge, trace, trace.messages ?? turns, signal));
    }
    if (!signal.aborted) onActivity('idle');
  });
}

/** Leaves out the traces that have no judgement. */
export async function loadJudgements(traceIds: string[]): Promise<Judgement[]> {
  return (await db.judgements.bulkGet(traceIds)).filter((row) => row !== undefined);
}

/** A trace that was deleted while it was judged gets no row. */
export function saveJudgement(judgement: Judgement): Promise<void> {
  return db.transaction('rw', db.traces, db.judgements, async () => {
    if (await db.traces.get(judgement.traceId)) await db.judgements.put(judgement);
  });
}

export function deleteJudgements(traceIds: string[]): Promise<void> {
  return db.judgements.bulkDelete(traceIds);
}

/** The revised replies that have no judgement, newest first, among these ids or in all chats. */
export async function unjudgedIds(among?: string[]): Promise<string[]> {
  const judged = new Set(await db.judgements.toCollection().primaryKeys());
  const wanted = among && new Set(among);
  // This runs after every reply, so it reads the small facts and not the traces.
  return (await db.traceFacts.toArray())
    .filter(
      ({ id, outcome }) => hasRevision(outcome) && !judged.has(id) && (wanted?.has(id) ?? true),
    )
    .sort((a, b) => b.createdAt - a.createdAt)
    .map(({ id }) => id);
}

export function loadRatings(traceIds: string[]): Promise<Rating[]> {
  return db.ratings.where('traceId').anyOf(traceIds).toArray();
}
