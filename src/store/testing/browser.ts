// Dexie looks for IndexedDB as it loads, so a test imports 'fake-indexeddb/auto' before all else.
import { db } from '../database.ts';

class MemoryStorage {
  getItem(key) {
    return Object.hasOwn(this, key) ? this[key] : null;
  }
  setItem(key, value) {
    this[key] = value;
  }
  removeItem(key) {
    delete this[key];
  }
  clear() {
    for (const key of Object.keys(this)) delete this[key];
  }
}

/** Web Locks that never wait, but tell what is held. */
function locks() {
  const held = new Set<{ name: string; mode: string }>();
  return {
    query: async () => ({ held: [...held] }),
    async request(name, ...rest) {
      const work = rest.pop();
      const { mode = 'exclusive', ifAvailable } = rest[0] ?? {};
      const isTaken = [...held].some((lock) => lock.name === name && lock.mode === 'exclusive');
      if (ifAvailable && isTaken) return work(null);
      const lock = { name, mode };
      held.add(lock);
      return work(lock).finally(() => held.delete(lock));
    },
  };
}

/** A browser that has never seen the app. */
export async function freshBrowser() {
  await db.delete({ disableAutoOpen: false });
  const globals = {
    localStorage: new MemoryStorage(),
    sessionStorage: new MemoryStorage(),
    navigator: { locks: locks() },
  };
  for (const [name, value] of Object.entries(globals)) {
    Object.defineProperty(globalThis, name, { value, configurable: true });
  }
}

export async function everythingStored() {
  const tables = db.tables.map(async (table) => [table.name, await table.toArray()]);
  return { ...Object.fromEntries(await Promise.all(tables)), localStorage: { ...localStorage } };
}
