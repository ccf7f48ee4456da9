import { hasRevision, type Judgement } from '../../lab/insights/judging/judgement.ts';
import { db, type Rating } from '../database.ts';

/** Of those among these traces that have been judged. */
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

/** The replies with a revision that wait for the judge, newest first: among these, or in all chats. */
export async function unjudgedIds(among?: string[]): Promise<string[]> {
  const judged = new Set(await db.judgements.toCollection().primaryKeys());
  const wanted = among && new Set(among);
  // This runs after every reply, and a trace's own row holds its whole conversation.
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
