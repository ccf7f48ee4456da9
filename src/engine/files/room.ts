import { Fault } from '../fault.ts';
import type { Store } from './folder.ts';

export function isStorageFull(error: unknown): boolean {
  const { name, code } = Object(error) as { name?: string; code?: unknown };
  return name === 'QuotaExceededError' || code === 'ENOSPC' || code === 'EDQUOT';
}

/**
 * Refuses work that will not fit. If storage runs out all the same, the store is emptied, so that
 * there is room left for conversations.
 */
export async function withRoom<T>(
  store: Store,
  neededBytes: number,
  work: () => Promise<T>,
): Promise<T> {
  const [free, held] = [await store.freeBytes(), await store.heldBytes()];
  if (neededBytes > free) throw noRoom(shortfall(neededBytes, free));
  try {
    return await work();
  } catch (error) {
    if (!isStorageFull(error)) throw error;
    await store.empty();
    const [needed, left] = [neededBytes + held, await store.freeBytes()];
    const cause =
      left < needed
        ? shortfall(needed, left)
        : `This model needs ${megabytes(needed)}, and fewer could be written, though ${megabytes(left)} are said to be free.`;
    throw noRoom(`Storage ran out, so the unfinished model was removed. ${cause}`);
  }
}

export function noRoom(cause: string): Fault {
  const advice = 'Free some disk space, leave private browsing, or choose a smaller model.';
  return new Fault('storage-full', `${cause} ${advice}`);
}

export function shortfall(needed: number, free: number): string {
  return `This model needs ${megabytes(needed)} of storage, and ${megabytes(free)} are free.`;
}

function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`;
}
