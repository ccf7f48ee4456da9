import { db } from './database.ts';

/** A person's thumb on one version of a reply. */
export interface Rating {
  traceId: string;
  stageId: string;
  thumb: 'up' | 'down';
  note: string;
  ratedAt: number;
}

export function loadRating(traceId: string, stageId: string): Promise<Rating | undefined> {
  return db.ratings.get([traceId, stageId]);
}

export async function saveRating(rating: Omit<Rating, 'ratedAt'>): Promise<void> {
  await db.ratings.put({ ...rating, ratedAt: Date.now() });
}

export function deleteRating(traceId: string, stageId: string): Promise<void> {
  return db.ratings.delete([traceId, stageId]);
}
