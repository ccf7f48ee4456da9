import { proxy } from 'comlink';
import { checkFileSize } from '../../reflection/retrieval/documents/document.ts';
import { loadEmbedder } from '../../engine/hosts/browser/embedder.ts';
import { Fault } from '../../engine/fault.ts';
import { addSource } from '../../store/sources/sources.ts';
import { Thread } from '../experiments/thread.ts';
import { reportFailure } from '../notices.svelte.ts';
import type { Attaching } from './attachments.svelte.ts';
import type { Reader } from '../../../workers/documents.worker.ts';

/** Reads a file in a worker of its own, which ends with the job, and stores its text. */
export async function storeFile(attaching: Attaching): Promise<void> {
  const { file, conversationId } = attaching;
  const { signal } = attaching.stopper;
  if (signal.aborted) return;
  checkFileSize(file.name, file.size);
  const thread = new Thread<Reader>(
    new Worker(new URL('../../../workers/documents.worker.ts', import.meta.url), {
      type: 'module',
    }),
  );
  const onPage = proxy((done: number, total: number) => {
    attaching.progress = `page ${done} of ${total}`;
  });
  const document = await Promise.race([
    thread.ask((reader) => reader.read(file, onPage)),
    new Promise<null>((resolve) => signal.addEventListener('abort', () => resolve(null))),
  ]).finally(() => thread.close());
  if (!document) return;
  try {
    await addSource(conversationId, document);
  } catch (error) {
    if (error instanceof Fault) throw error;
    return reportFailure(`keep ${file.name}`, error);
  }
  // A failure shows as the embedder's state, and the search then goes by words.
  loadEmbedder().catch(() => {});
}
