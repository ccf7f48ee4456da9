// The stored shelf, as the worker that searches it holds it.
import { Dexie } from 'dexie';
import type { Indexed } from '../../reflection/retrieval/rank.ts';
import type { ShelfContents } from '../../reflection/retrieval/shelf.ts';
import { indexOfSources, listSources } from '../sources/sources.ts';
import { listArchives, toArchive } from './archives.ts';
import { SHELF } from './documents.ts';

let documents: Indexed[] | null = null;
let changes = 0;

// Dexie reports the writes of every tab.
Dexie.on('storagemutated', (parts) => {
  if (!Object.keys(parts).some((part) => part.includes('/sources/'))) return;
  documents = null;
  changes++;
});

export async function loadShelf(): Promise<ShelfContents> {
  const before = changes;
  const loaded = documents ?? indexOfSources(await listSources(SHELF));
  if (changes === before) documents = loaded;
  return { documents: loaded, archives: (await listArchives()).map(toArchive) };
}
