type Data = Record<string | number, unknown>;

const isData = (value: unknown): value is Data => typeof value === 'object' && value !== null;

/**
 * Gives `old` if the two are equal, or else `fresh` with the objects of `old` put in wherever they
 * are. Svelte skips what is the same object, so a long list or code block redraws only its growing end.
 */
export function share<T>(old: unknown, fresh: T): T {
  if (old === fresh || !isData(old) || !isData(fresh)) return fresh;
  const parts: Data = fresh;
  let isEqual = sizeOf(old) === sizeOf(parts);
  // This runs for every token in every frame, so it copies nothing.
  for (const key of Array.isArray(parts) ? parts.keys() : Object.keys(parts)) {
    if (old[key] === parts[key]) continue;
    parts[key] = share(old[key], parts[key]);
    isEqual &&= old[key] === parts[key];
  }
  return (isEqual ? old : fresh) as T;
}

function sizeOf(data: Data): number {
  return Array.isArray(data) ? data.length : Object.keys(data).length;
}
