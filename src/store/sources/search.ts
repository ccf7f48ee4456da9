// Turns a chat's files into passages for the model: reads them, embeds them and searches them.
import { proxy } from 'comlink';
import { isEmbedderStored, loadEmbedder } from '../../engine/hosts/browser/embedder.ts';
import { spawn, type Spawned } from '../../engine/hosts/spawn.ts';
import {
  checkFileSize,
  type SourceDocument,
} from '../../reflection/retrieval/documents/document.ts';
import type { Retrieved } from '../../reflection/retrieval/passage.ts';
import { searchText } from '../../reflection/retrieval/rank.ts';
import { retrieve, type Retrieval } from '../../reflection/retrieval/search.ts';
import type { Source } from '../database.ts';
import { hasSource, indexOfSources, listSources, saveVectors } from './sources.ts';

const BATCH_SIZE = 8;
const PAUSE_MS = 500;

interface DocumentReader {
  read(file: File, onPage: (done: number, total: number) => void): Promise<SourceDocument>;
}

/** Reads files one at a time, in a worker that starts with the first, and again if a file kills it. */
export function openReader(signal: AbortSignal): DocumentReader & { end(): void } {
  let worker: Spawned<DocumentReader> | undefined;
  return {
    async read(file, onPage) {
      checkFileSize(file.name, file.size);
      if (!worker?.isAlive) {
        worker = spawn(
          new Worker(new URL('../../../workers/documents.worker.ts', import.meta.url), {
            type: 'module',
          }),
          { signal },
        );
      }
      return worker.api.read(file, proxy(onPage));
    },
    end: () => worker?.end(),
  };
}

/** Reads a file's text in a worker of its own. It resolves with null if it is aborted. */
export function readSource(
  file: File,
  onPage: (done: number, total: number) => void,
  signal: AbortSignal,
): Promise<SourceDocument | null> {
  const reader = openReader(signal);
  return reader
    .read(file, onPage)
    .catch((error: unknown) => (signal.aborted ? null : Promise.reject(error)))
    .finally(reader.end);
}

/** Fetches the embedder. A failure shows in its state, and search then goes by words. */
export async function prefetchEmbedder(): Promise<void> {
  await loadEmbedder().catch(() => {});
}

/** The vectors so far of each file, so that a visit to another chat does not restart its indexing. */
const partialVectors = new Map<string, Float32Array[]>();

/** Embeds a file's passages and stores the result. It waits while `shouldPause` is true. */
export async function indexSource(
  { id, addedAt, passages }: Source,
  onProgress: (share: number) => void,
  signal: AbortSignal,
  shouldPause: () => boolean,
): Promise<void> {
  const embedder = await loadEmbedder();
  // A document of the shelf keeps its id when a newer text replaces it.
  const key = `${id} ${addedAt}`;
  let vectors = partialVectors.get(key) ?? [];
  while (vectors.length < passages.length) {
    onProgress(vectors.length / passages.length);
    while (shouldPause()) await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    if (signal.aborted || !(await hasSource(id))) return;
    const texts = passages.slice(vectors.length, vectors.length + BATCH_SIZE).map(searchText);
    vectors = [...vectors, ...(await embedder.embed(texts))];
    partialVectors.set(key, vectors);
  }
  await saveVectors(id, vectors, addedAt);
  partialVectors.delete(key);
}

/** Searches the files of a conversation, by meaning if the embedder is stored, or else by words. */
export async function passagesFor(
  conversationId: string,
  search: Omit<Retrieval, 'index' | 'embedder'>,
): Promise<Retrieved | undefined> {
  const sources = await listSources(conversationId);
  if (sources.length === 0) return undefined;
  const index = indexOfSources(sources);
  const byWords = (): Promise<Retrieved | undefined> => retrieve({ ...search, index });
  // A question does not wait for a download, and the reply says how its passages were found.
  if (!(await isEmbedderStored())) return byWords();
  return loadEmbedder()
    .then((embedder) => retrieve({ ...search, index, embedder }))
    .catch(byWords);
}
