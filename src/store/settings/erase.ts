import { OWN_PREFIX } from '../../engine/hosts/browser/notes.ts';
import { db } from '../database.ts';

// Local and session storage belong to the whole origin, which other apps may share.

export const PLAYGROUND_KEY = 'probe-by-hand';

/** The keys of unsent messages, and of the runs to resume after a reload. */
const UNPREFIXED = /^(?:unsent:[\w-]+|running-(?:experiments|probes))$/;

function removeOwnKeys(storage: Storage, kept: string[] = []): void {
  for (const key of Object.keys(storage)) {
    const isOwn = key.startsWith(OWN_PREFIX) || key === PLAYGROUND_KEY || UNPREFIXED.test(key);
    if (isOwn && !kept.includes(key)) storage.removeItem(key);
  }
}

// Erasing takes two steps with a reload of every tab between them, because nothing else surely
// ends all replies, runs and downloads. The mark in local storage outlasts a crash too.
const ERASING_KEY = `${OWN_PREFIX}erasing`;
/** This value changes with each erasure. A tab whose session storage has another has missed one. */
const ERA_KEY = `${OWN_PREFIX}era`;
/** Every tab holds this lock in shared mode while it may write. Erasing takes it exclusively. */
const OPEN_LOCK = 'second-thought:open';

export function isErasing(): boolean {
  return localStorage.getItem(ERASING_KEY) !== null;
}

/**
 * The first step, after which every tab must reload. It clears the tables at once, in case the app
 * cannot start again offline.
 */
export async function beginErasing(): Promise<void> {
  removeOwnKeys(localStorage);
  removeOwnKeys(sessionStorage);
  localStorage.setItem(ERA_KEY, crypto.randomUUID());
  localStorage.setItem(ERASING_KEY, 'true');
  // The second step deletes whatever this fails to clear.
  await Promise.allSettled(db.tables.map((table) => table.clear()));
}

/**
 * The second step, for a page that has just started. It waits until no tab can write, and then
 * erases, unless another tab has done so. If it rejects, the next start tries again.
 */
export async function finishErasing(): Promise<void> {
  const doneElsewhere = new AbortController();
  const { signal } = doneElsewhere;
  addEventListener('storage', () => isErasing() || doneElsewhere.abort(), { signal });
  try {
    await navigator.locks.request(OPEN_LOCK, { signal }, async () => isErasing() && erase());
  } catch (error) {
    if (error !== signal.reason) throw error;
  } finally {
    doneElsewhere.abort();
  }
}

/** Ends the erasure, and keeps whatever has not been deleted yet. */
export function stopErasing(): void {
  localStorage.removeItem(ERASING_KEY);
}

/** A page awaits this before it reads or writes anything. */
export async function openStorage(): Promise<void> {
  await new Promise((resolve, reject) => {
    navigator.locks
      .request(OPEN_LOCK, { mode: 'shared' }, () => new Promise(() => resolve(null)))
      .catch(reject);
  });
  const era = localStorage.getItem(ERA_KEY);
  if (era === null || era === sessionStorage.getItem(ERA_KEY)) return;
  removeOwnKeys(sessionStorage);
  sessionStorage.setItem(ERA_KEY, era);
}

async function erase(): Promise<void> {
  await db.delete({ disableAutoOpen: false });
  removeOwnKeys(localStorage, [ERA_KEY, ERASING_KEY]);
  const { eraseAllModels } = await import('../../engine/hosts/browser/stored-models.ts');
  await eraseAllModels();
  await (await import('../shelf/archives.ts')).eraseArchives();
  stopErasing();
}
