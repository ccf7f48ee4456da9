// The page's way to the shelf, which a worker searches, since an article takes long to parse.
import { proxy } from 'comlink';
import { isEmbedderStored, loadEmbedder } from '../../engine/hosts/browser/embedder.ts';
import { spawnOnDemand } from '../../engine/hosts/spawn.ts';
import type { Embedder } from '../../engine/model.ts';
import type { Found, Shelf, ShelfQuery } from '../../reflection/retrieval/shelf.ts';
import { listArchives, requestAccess } from './archives.ts';
import { listDocumentNames } from './documents.ts';

export interface ShelfWorkerApi extends Pick<Shelf, 'covers'> {
  search(query: ShelfQuery, embed?: Embedder['embed']): Promise<Found>;
}

const worker = spawnOnDemand<ShelfWorkerApi>(
  () =>
    new Worker(new URL('../../../workers/shelf.worker.ts', import.meta.url), { type: 'module' }),
);

/** Undefined while the shelf is empty. */
export async function storedShelf(): Promise<Shelf | undefined> {
  const [archives, names] = await Promise.all([listArchives(), listDocumentNames()]);
  if (archives.length + names.length === 0) return undefined;
  // The click that sent the message lets the browser ask, and the draft is written meanwhile.
  const access = requestAccess(archives);
  // A question does not wait for a download.
  const loading = isEmbedderStored()
    .then((isStored) => (isStored ? loadEmbedder() : null))
    .catch(() => null);
  return {
    covers: async (question) => names.length > 0 && worker.covers(question),
    async search(query, signal) {
      await Promise.race([
        access,
        new Promise((resolve) => signal?.addEventListener('abort', resolve)),
      ]);
      const embedder = await loading;
      if (!embedder) return worker.search(query);
      const embed = proxy((texts: string[]) => embedder.embed(texts, signal));
      return worker.search(query, embed).catch(() => worker.search(query));
    },
  };
}
