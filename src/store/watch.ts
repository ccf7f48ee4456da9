import { liveQuery } from 'dexie';

/** Runs a query now, and again whenever any tab changes what it read. Returns a way to stop. */
export function watch<T>(
  query: () => Promise<T>,
  next: (value: T) => void,
  error: (error: unknown) => void,
): () => void {
  // Dexie follows a query across its awaits only when the function itself is async.
  const subscription = liveQuery(async () => query()).subscribe({ next, error });
  return () => subscription.unsubscribe();
}
