import type { ModelSpec } from '../../engine/spec.ts';
import { noteNames, readNote, writeNote } from './notes.ts';

// A marker is a note, and a lock of the same name. A killed tab leaves the note and loses the lock.

export interface Crash {
  spec: ModelSpec;
  /** Until this is called, every start of the app finds the crash again. */
  dismiss(): void;
}

/** Marks a load as in progress until the function that this returns is called. */
export function markLoad(role: string, spec: ModelSpec): () => void {
  const name = `loading:${role}:${crypto.randomUUID()}`;
  const over = new AbortController();
  const unmark = (): void => {
    writeNote(name, null);
    over.abort();
  };
  addEventListener('pagehide', unmark, { signal: over.signal });
  void navigator.locks.request(name, async () => {
    if (over.signal.aborted) return;
    writeNote(name, spec);
    await new Promise((resolve) => over.signal.addEventListener('abort', resolve));
  });
  return unmark;
}

/** The load that a killed tab left unfinished, if any. */
export async function findCrash(role: string): Promise<Crash | null> {
  const names = noteNames(`loading:${role}:`);
  if (names.length === 0) return null;
  const { held = [] } = await navigator.locks.query();
  const left = names.filter((name) => held.every((lock) => lock.name !== name));
  // Read only now, since another tab may have finished its load meanwhile.
  const spec = left.map((name) => readNote<ModelSpec>(name)).find((note) => note?.id);
  return spec ? { spec, dismiss: () => left.forEach((name) => writeNote(name, null)) } : null;
}
