import { OWN_PREFIX } from '../../store/settings/erase.ts';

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

export function noteNames(start: string): string[] {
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
