import { isEmbedderStored, loadEmbedder } from '../../engine/hosts/browser/embedder.ts';
import type { Retrieved } from '../../reflection/retrieval/passage.ts';
import { retrieve, type Retrieval } from '../../reflection/retrieval/retrieve.ts';
import { searchText } from '../../reflection/retrieval/search.ts';
import { db, type Source } from '../database.ts';
import { hasSource, listSources, saveVectors, vectorsOf } from './sources.ts';

const BATCH_SIZE = 8;
const PAUSE_MS = 500;

/** The vectors so far of each file, so that a visit to another chat does not restart its indexing. */
const partialVectors = new Map<string, Float32Array[]>();

/** Embeds a file's passages and stores the result. It waits while `shouldPause` is true. */
export async function indexSource(
  { id, passages }: Source,
  onProgress: (share: number) => void,
  signal: AbortSignal,
  shouldPause: () => boolean,
): Promise<void> {
  const embedder = await loadEmbedder();
  let vectors = partialVectors.get(id) ?? [];
  while (vectors.length < passages.length) {
    onProgress(vectors.length / passages.length);
    while (shouldPause()) await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    if (signal.aborted || !(await hasSource(id))) return;
    const texts = passages.slice(vectors.length, vectors.length + BATCH_SIZE).map(searchText);
    vectors = [...vectors, ...(await embedder.embed(texts))];
    partialVectors.set(id, vectors);
  }
  await saveVectors(id, vectors);
  partialVectors.delete(id);
}

/** Searches the files of the conversation that a question belongs to. A failure goes to `onError`. */
export async function passagesFor(
  promptId: string | undefined,
  search: Omit<Retrieval, 'index' | 'embedder'>,
  onError: (error: unknown) => void,
): Promise<Retrieved | undefined> {
  try {
    const question = await db.messages.get(promptId ?? '');
    const sources = question ? await listSources(question.conversationId) : [];
    if (sources.length === 0) return undefined;
    const index = sources.flatMap((source) => {
      const vectors = vectorsOf(source);
      return source.passages.map((block, at) => ({
        passage: { ...block, file: source.name },
        vector: vectors.at(at),
      }));
    });
    const byWords = (): Promise<Retrieved | undefined> => retrieve({ ...search, index });
    // A question does not wait for a download, and the reply says how its passages were found.
    if (!(await isEmbedderStored())) return await byWords();
    return await loadEmbedder()
      .then((embedder) => retrieve({ ...search, index, embedder }))
      .catch(byWords);
  } catch (error) {
    onError(error);
    return undefined;
  }
}
