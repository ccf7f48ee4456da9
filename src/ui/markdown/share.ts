type Data = Record<string, unknown>;

const isData = (value: unknown): value is Data => typeof value === 'object' && value !== null;

/**
 * Returns `fresh`, but with the objects of `old` wherever the two are equal. Svelte skips what is
 * the same object, so a long list or code block redraws only its growing end.
 */
export function share<T>(old: unknown, fresh: T): T {
  if (old === fresh || !isData(old) || !isData(fresh)) return fresh;
  const keys = Object.keys(fresh);
  const merged = (Array.isArray(fresh) ? [] : {}) as Data;
  for (const key of keys) merged[key] = share(old[key], fresh[key]);
  const isEqual =
    keys.length === Object.keys(old).length && keys.every((key) => merged[key] === old[key]);
  return (isEqual ? old : merged) as T;
}
