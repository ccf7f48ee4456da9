// Facts about this device, kept in localStorage. Its writes are synchronous, so they survive a killed
// tab, and backups leave them out. If the browser refuses localStorage, the app works without them.

// A worker has none, and this code is checked as a worker's.
declare const localStorage: {
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
};

/** Storage belongs to the whole origin. Begin every new key with this, or erasing will miss it. */
export const OWN_PREFIX = 'second-thought:';

export function readNote<T>(name: string): T | null {
  return guarded(() => JSON.parse(localStorage.getItem(OWN_PREFIX + name) ?? 'null'));
}

/** Writing null removes the note. */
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
