import { readFileSync } from 'node:fs';

// A database as IndexedDB itself sees it. Nothing here knows Dexie or today's schema.

export const FIXTURES = new URL('../fixtures/', import.meta.url);

const settled = (request: IDBRequest) =>
  new Promise<IDBRequest['result']>((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export async function dumpDatabase(name: string): Promise<string> {
  const database = await settled(indexedDB.open(name));
  const stores = [];
  for (const storeName of database.objectStoreNames) {
    const store = database.transaction(storeName).objectStore(storeName);
    const indexes = [...store.indexNames].map((indexName) => {
      const { keyPath, unique, multiEntry } = store.index(indexName);
      return { name: indexName, keyPath, unique, multiEntry };
    });
    const { keyPath, autoIncrement } = store;
    const rows = await settled(store.getAll());
    stores.push({ name: storeName, keyPath, autoIncrement, indexes, rows });
  }
  database.close();
  const dump = { name, version: database.version, stores, localStorage: { ...localStorage } };
  const withBytes = (_key, value) =>
    value instanceof Uint8Array ? { $bytes: Buffer.from(value).toString('base64') } : value;
  return `${JSON.stringify(dump, withBytes)}\n`;
}

/** Leaves behind what the version of that folder did. There must be no such database yet. */
export async function loadDatabase(folder: string) {
  const dump = JSON.parse(
    readFileSync(new URL(`${folder}/database.json`, FIXTURES), 'utf8'),
    (_key, value) => (value?.$bytes ? new Uint8Array(Buffer.from(value.$bytes, 'base64')) : value),
  );
  const opening = indexedDB.open(dump.name, dump.version);
  opening.onupgradeneeded = () => {
    for (const { name, keyPath, autoIncrement, indexes, rows } of dump.stores) {
      const store = opening.result.createObjectStore(name, { keyPath, autoIncrement });
      for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
      for (const row of rows) store.add(row);
    }
  };
  (await settled(opening)).close();
  for (const [key, value] of Object.entries(dump.localStorage)) localStorage.setItem(key, value);
  return dump;
}

export function fixtureFile(folder: string, name: string) {
  return new File([readFileSync(new URL(`${folder}/${name}`, FIXTURES))], name);
}
