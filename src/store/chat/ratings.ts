import { isBlinded, type Thumb } from '../../lab/insights/blind.ts';
import { db, type Rating } from '../database.ts';

export function loadRating(traceId: string, stageId: string): Promise<Rating | undefined> {
  return db.ratings.get([traceId, stageId]);
}

export async function saveRating(rating: Omit<Rating, 'ratedAt'>): Promise<void> {
  await db.ratings.put({ ...rating, ratedAt: Date.now() });
}

export function deleteRating(traceId: string, stageId: string): Promise<void> {
  return db.ratings.delete([traceId, stageId]);
}

/**
 * Rates a blind reply, which reveals its arm. Only the first thumb from any tab counts in the test.
 */
export function rateBlind(traceId: string, stageId: string, thumb: Thumb): Promise<void> {
  return db.transaction('rw', db.messages, db.ratings, async () => {
    await unblind([traceId], thumb);
    await saveRating({ traceId, stageId, thumb, note: '' });
  });
}

/** Reveals the arms of these replies without a thumb, so that no later thumb counts in the test. */
export function reveal(traceIds: string[]): Promise<void> {
  return unblind(traceIds, null);
}

/** The replies among these whose arm no screen may show yet. */
export async function blindedAmong(traceIds: string[]): Promise<Set<string>> {
  const blind = (await db.traces.bulkGet(traceIds)).flatMap((row) => (row?.blind ? row : []));
  const messages = await db.messages.bulkGet(blind.map(({ id }) => id));
  return new Set(
    blind.filter((row, at) => isBlinded(row, messages[at]?.reveal)).map(({ id }) => id),
  );
}

async function unblind(ids: string[], thumb: Thumb | null): Promise<void> {
  const waiting = db.messages.where('id').anyOf(ids);
  await waiting.filter((message) => !message.reveal).modify({ reveal: { at: Date.now(), thumb } });
}
