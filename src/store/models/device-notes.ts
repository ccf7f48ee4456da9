import { noteNames, readNote, writeNote } from '../../engine/hosts/browser/notes.ts';
import type { ModelSpec } from '../../engine/spec.ts';

// A step is marked by a note and a Web Lock of the same name. A killed tab leaves the note and loses the lock.

/** Loading counts as unfinished only if the tab was killed; a download does however the tab closed. */
export type Step = 'loading' | 'downloading';

export interface Unfinished {
  spec: ModelSpec;
  /** Until this is called, every start of the app finds the step again. */
  dismiss(): void;
}

/** Marks a step as in progress until the function that this returns is called. */
export function markStep(step: Step, role: string, spec: ModelSpec): () => void {
  const name = `${step}:${role}:${crypto.randomUUID()}`;
  const over = new AbortController();
  const unmark = (): void => {
    writeNote(name, null);
    over.abort();
  };
  if (step === 'loading') addEventListener('pagehide', unmark, { signal: over.signal });
  void navigator.locks.request(name, async () => {
    if (over.signal.aborted) return;
    writeNote(name, spec);
    await new Promise((resolve) => over.signal.addEventListener('abort', resolve));
  });
  return unmark;
}

/** Finds a step that a tab left unfinished. */
export async function findUnfinished(step: Step, role: string): Promise<Unfinished | null> {
  const names = noteNames(`${step}:${role}:`);
  if (names.length === 0) return null;
  const { held = [] } = await navigator.locks.query();
  const left = names.filter((name) => held.every((lock) => lock.name !== name));
  // The notes are read only now, since another tab may have finished its load meanwhile.
  const spec = left.map((name) => readNote<ModelSpec>(name)).find((note) => note?.id);
  return spec ? { spec, dismiss: () => left.forEach((name) => writeNote(name, null)) } : null;
}
