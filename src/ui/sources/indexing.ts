import type { Source } from '../../store/database.ts';
import { loadEmbedder } from '../../engine/hosts/browser/embedder.ts';
import { searchText } from '../../reflection/retrieval/rank.ts';
import { hasSource, saveVectors } from '../../store/sources/sources.ts';
import { runs } from '../chat/runs.svelte.ts';

const AT_ONCE = 8;
const PAUSE_MS = 500;

/** What is done of each file, so that a look at another chat does not start it over. */
const begun = new Map<string, Float32Array[]>();

/** Embeds a file's passages and stores the result. It gives way to any reply being written. */
export async function indexSource(
  { id, passages }: Source,
  onProgress: (share: number) => void,
  signal: AbortSignal,
): Promise<void> {
  const embedder = await loadEmbedder();
  let vectors = begun.get(id) ?? [];
  while (vectors.length < passages.length) {
    onProgress(vectors.length / passages.length);
    while (runs.size > 0) await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    if (signal.aborted || !(await hasSource(id))) return;
    const texts = passages.slice(vectors.length, vectors.length + AT_ONCE).map(searchText);
    vectors = [...vectors, ...(await embedder.embed(texts))];
    begun.set(id, vectors);
  }
  await saveVectors(id, vectors);
  begun.delete(id);
}
