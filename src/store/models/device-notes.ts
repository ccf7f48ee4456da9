import type { ModelSpec } from '../../engine/spec.ts';
import { OWN_PREFIX } from '../settings/erase.ts';

// Notes on this very device. They are written at once, so they outlast a tab that is killed, and
// stay out of backups. Where the browser refuses them, the app only does without.

export function readNote<T>(name: string): T | null {
  return guarded(() => JSON.parse(localStorage.getItem(OWN_PREFIX + name) ?? 'null'));
}

/** Null removes it. */
export function writeNote(name: string, value: unknown): void {
  guarded(() =>
    value === null
      ? localStorage.removeItem(OWN_PREFIX + name)
      : localStorage.setItem(OWN_PREFIX + name, JSON.stringify(value)),
  );
}

function noteNames(start: string): string[] {
  const keys = guarded(() => Object.keys(localStorage)) ?? [];
  return keys
    .filter((key) => key.startsWith(OWN_PREFIX + start))
    .map((key) => key.slice(OWN_PREFIX.length));
}

function guarded<T>(work: () => T): T | null {
  try {
    return work();
  } catch {
    return null;
  }
}

// A marker is a note, and a lock of the same name. A killed tab leaves the note and loses the lock.

/** Loading is noted only if the tab is killed. A download is, however the tab goes. */
export type Step = 'loading' | 'downloading';

export interface Unfinished {
  spec: ModelSpec;
  /** Until this is called, every start of the app finds it again. */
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

/** The step that a tab left unfinished, if any. */
export async function findUnfinished(step: Step, role: string): Promise<Unfinished | null> {
  const names = noteNames(`${step}:${role}:`);
  if (names.length === 0) return null;
  const { held = [] } = await navigator.locks.query();
  const left = names.filter((name) => held.every((lock) => lock.name !== name));
  // Read only now, since another tab may have finished its load meanwhile.
  const spec = left.map((name) => readNote<ModelSpec>(name)).find((note) => note?.id);
  return spec ? { spec, dismiss: () => left.forEach((name) => writeNote(name, null)) } : null;
}
