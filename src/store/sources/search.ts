import { isEmbedderStored, loadEmbedder } from '../../engine/hosts/browser/embedder.ts';
import type { Retrieved } from '../../reflection/retrieval/passage.ts';
import { retrieve, searchText, type Retrieval } from '../../reflection/retrieval/search.ts';
import { db, type Source } from '../database.ts';
import { hasSource, listSources, saveVectors, vectorsOf } from './sources.ts';

const AT_ONCE = 8;
const PAUSE_MS = 500;

/** What is done of each file, so that a look at another chat does not start it over. */
const begun = new Map<string, Float32Array[]>();

/** Embeds a file's passages and stores the result. It gives way to any reply being written. */
export async function indexSource(
  { id, passages }: Source,
  onProgress: (share: number) => void,
  signal: AbortSignal,
  shouldPause: () => boolean,
): Promise<void> {
  const embedder = await loadEmbedder();
  let vectors = begun.get(id) ?? [];
  while (vectors.length < passages.length) {
    onProgress(vectors.length / passages.length);
    while (shouldPause()) await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    if (signal.aborted || !(await hasSource(id))) return;
    const texts = passages.slice(vectors.length, vectors.length + AT_ONCE).map(searchText);
    vectors = [...vectors, ...(await embedder.embed(texts))];
    begun.set(id, vectors);
  }
  await saveVectors(id, vectors);
  begun.delete(id);
}

/** Searches the files of the conversation that a question belongs to. It never rejects. */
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
