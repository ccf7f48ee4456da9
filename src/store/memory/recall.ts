import { EMBEDDER_MEGABYTES } from '../../engine/external/embeddings/spec.ts';
import { messageOf } from '../../engine/fault.ts';
import { isEmbedderStored, loadEmbedder } from '../../engine/hosts/browser/embedder.ts';
import type { Embedder, Message } from '../../engine/model.ts';
import {
  recall,
  topicOf,
  type Recall,
  type Recallable,
  type Recalled,
} from '../../reflection/retrieval/memory.ts';
import { turnsBefore } from '../chat/history.ts';
import type { Rating } from '../database.ts';
import { forgetNote, loadRecallable, rememberNote, saveEmbedding } from './memories.ts';

const SEARCH_TIMEOUT = { ms: 15_000, message: 'The search model took too long.' };
const DOWNLOAD_TIMEOUT = {
  ms: 3000,
  message: `The search model was still downloading (${EMBEDDER_MEGABYTES} MB, once).`,
};

/** The memories that fit a conversation. If the embedder fails, they are matched by exact words. */
export async function recallFor(
  conversationId: string,
  messages: Message[],
  signal?: AbortSignal,
): Promise<Recall | undefined> {
  const question = topicOf(messages);
  let memories: Recallable[] = [];
  try {
    memories = await loadRecallable(conversationId);
    if (memories.length === 0) return undefined;
    const recalled = await withTimeout(recallByMeaning(memories, question), signal);
    return recalled.length > 0 ? { recalled } : undefined;
  } catch (error) {
    if (signal?.aborted) return undefined;
    return { recalled: await recall(memories, question), obstacle: messageOf(error) };
  }
}

/** Embeds new memories ahead of time, so that the next question does not wait for the embedder. */
export async function prepareRecall(): Promise<void> {
  try {
    const memories = await loadRecallable();
    if (memories.some(({ vector }) => !vector)) await embedNew(memories, await loadEmbedder());
  } catch {
    // The embedder's state shows its failure, and the next question tries again.
  }
}

let noteQueue: Promise<unknown> = Promise.resolve();

/**
 * Makes a memory of the note under a thumb down, and deletes it when the thumb or the note goes.
 * It resolves with whether a memory was saved.
 */
export function syncNote(rating: Omit<Rating, 'ratedAt'>, useMemory: boolean): Promise<boolean> {
  // One click can both save a note and undo its thumb, and the later change must win.
  const synced = noteQueue.then(async () => {
    if (rating.thumb !== 'down' || !rating.note) return forgetNote(rating).then(() => false);
    const turns = await turnsBefore(rating.traceId);
    if (!useMemory || !turns?.length) return false;
    await rememberNote(rating, topicOf(turns), rating.note);
    return true;
  });
  noteQueue = synced.catch(() => {});
  return synced;
}

async function recallByMeaning(memories: Recallable[], question: string): Promise<Recalled[]> {
  const embedder = await loadEmbedder();
  await embedNew(memories, embedder);
  return recall(memories, question, { embedder });
}

async function embedNew(memories: Recallable[], embedder: Embedder): Promise<void> {
  for (const memory of memories.filter(({ vector }) => !vector)) {
    [memory.vector] = await embedder.embed([memory.question]);
    // If storage is full, the vector is computed again next time.
    await saveEmbedding(memory, memory.vector).catch(() => {});
  }
}

/** Stops waiting, but does not cancel the work, so a download is ready for the next question. */
function withTimeout<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const giveUp = (message: string): void => reject(new Error(message));
    work.then(resolve, reject);
    if (signal?.aborted) giveUp('Stopped.');
    signal?.addEventListener('abort', () => giveUp('Stopped.'), { once: true });
    void isEmbedderStored().then((isStored) => {
      const { ms, message } = isStored ? SEARCH_TIMEOUT : DOWNLOAD_TIMEOUT;
      setTimeout(giveUp, ms, message);
    });
  });
}
