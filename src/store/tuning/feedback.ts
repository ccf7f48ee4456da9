import { withChoice, withThumb, instructionOf, type Row } from '../../lab/tuning/row.ts';
import { fullText } from '../../reflection/trace.ts';
import { loadRating } from '../chat/ratings.ts';
import { db } from '../database.ts';
import { loadTrace } from '../traces.ts';

/** Gives the thumb that a version has now to the rows that were copied from it, in every data set. */
export function copyThumbToRows(traceId: string, stageId: string): Promise<void> {
  return changeCopies(traceId, stageId, async () => {
    const rating = await loadRating(traceId, stageId);
    return (row, text) => withThumb(row, text, rating ? rating.thumb === 'up' : null);
  });
}

/** Tells those rows that the person has chosen this version. */
export function copyChoiceToRows(traceId: string, stageId: string): Promise<void> {
  return changeCopies(traceId, stageId, async () => withChoice);
}

/** `prepare` runs in the transaction, so that of two quick changes the later one stands. */
async function changeCopies(
  traceId: string,
  stageId: string,
  prepare: () => Promise<(row: Row, text: string) => Row>,
): Promise<void> {
  if ((await db.tuningSets.count()) === 0) return;
  const [trace, reply] = await Promise.all([loadTrace(traceId), db.messages.get(traceId)]);
  const version = trace?.stages.find(({ id }) => id === stageId);
  if (!trace || !version || !reply?.parentId) return;
  const asked = trace.messages?.at(-1)?.content ?? (await db.messages.get(reply.parentId))?.text;
  const text = fullText(version).trim();
  await db.transaction('rw', db.tuningRows, db.ratings, async () => {
    const change = await prepare();
    await db.tuningRows
      .filter((row) => row.origin.kind === 'chat' && instructionOf(row) === asked)
      .modify((row) => void Object.assign(row, change(row, text)));
  });
}
