import { EMBEDDER_MEGABYTES } from '../../engine/external/embeddings/spec.ts';
import { messageOf } from '../../engine/fault.ts';
import { isEmbedderStored } from '../../engine/hosts/browser/embedder-stored.ts';
import { loadEmbedder } from '../../engine/hosts/browser/embedder.ts';
import type { Embedder, Message } from '../../engine/model.ts';
import { recall, topicOf, type Recall, type Recallable, type Recalled } from '../../reflection/retrieval/memory.ts';
import { loadRecallable, saveEmbedding } from './memories.ts';

const SEARCH_LIMIT = { ms: 15_000, why: 'The search model took too long.' };
const DOWNLOAD_LIMIT = {
  ms: 3000,
  why: `The search model was still downloading (${EMBEDDER_MEGABYTES} MB, once).`,
};

/** What memory has for a reply. Whatever goes wrong here, the reply goes ahead. */
export async function recallFor(
  messages: Message[],
  signal?: AbortSignal,
): Promise<Recall | undefined> {
  const question = topicOf(messages);
  let lessons: Recallable[] = [];
  try {
    lessons = await loadRecallable();
    if (lessons.length === 0) return undefined;
    const recalled = await inTime(recallByMeaning(lessons, question), signal);
    return recalled.length > 0 ? { recalled } : undefined;
  } catch (error) {
    if (signal?.aborted) return undefined;
    return { recalled: await recall(lessons, question), obstacle: messageOf(error) };
  }
}

/** Fetches the embedder if need be, so that the next question does not wait for it. */
export async function prepareRecall(): Promise<void> {
  try {
    const lessons = await loadRecallable();
    if (lessons.some(({ vector }) => !vector)) await embedNew(lessons, await loadEmbedder());
  } catch {
    // The embedder's state shows its failure, and the next question tries again.
  }
}

async function recallByMeaning(lessons: Recallable[], question: string): Promise<Recalled[]> {
  const embedder = await loadEmbedder();
  await embedNew(lessons, embedder);
  return recall(lessons, question, { embedder });
}

async function embedNew(lessons: Recallable[], embedder: Embedder): Promise<void> {
  for (const lesson of lessons.filter(({ vector }) => !vector)) {
    [lesson.vector] = await embedder.embed([lesson.question]);
    // A vector that finds no room is made again next time.
    await saveEmbedding(lesson, lesson.vector).catch(() => {});
  }
}

/** Stops waiting, but lets the work go on: a download is then there for the next question. */
function inTime<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const giveUp = (why: string): void => reject(new Error(why));
    work.then(resolve, reject);
    if (signal?.aborted) giveUp('Stopped.');
    signal?.addEventListener('abort', () => giveUp('Stopped.'), { once: true });
    void isEmbedderStored().then((isHere) => {
      const { ms, why } = isHere ? SEARCH_LIMIT : DOWNLOAD_LIMIT;
      setTimeout(giveUp, ms, why);
    });
  });
}
