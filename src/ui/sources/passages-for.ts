import { isEmbedderStored } from '../../engine/hosts/browser/embedder-stored.ts';
import { loadEmbedder } from '../../engine/hosts/browser/embedder.ts';
import type { Retrieved } from '../../reflection/retrieval/passage.ts';
import { retrieve, type Retrieval } from '../../reflection/retrieval/retrieve.ts';
import { db } from '../../store/database.ts';
import { listSources, vectorsOf } from '../../store/sources/sources.ts';
import { reportFailure } from '../notices.svelte.ts';

/** Searches the files of the conversation that a question belongs to. It never rejects. */
export async function passagesFor(
  promptId: string | undefined,
  search: Omit<Retrieval, 'index' | 'embedder'>,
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
    reportFailure('search your sources', error);
    return undefined;
  }
}
