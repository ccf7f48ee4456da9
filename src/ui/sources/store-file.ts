import { proxy } from 'comlink';
import { Fault } from '../../engine/fault.ts';
import { loadEmbedder } from '../../engine/hosts/browser/embedder.ts';
import { spawn } from '../../engine/hosts/spawn.ts';
import {
  checkFileSize,
  type SourceDocument,
} from '../../reflection/retrieval/documents/document.ts';
import { addSource } from '../../store/sources/sources.ts';
import { reportFailure } from '../notices.svelte.ts';
import type { Attaching } from './attachments.svelte.ts';

interface DocumentReader {
  read(file: File, onPage: (done: number, total: number) => void): Promise<SourceDocument>;
}

/** Reads a file in a worker of its own, which ends with the job, and stores its text. */
export async function storeFile(attaching: Attaching): Promise<void> {
  const { file, conversationId } = attaching;
  const { signal } = attaching.stopper;
  if (signal.aborted) return;
  checkFileSize(file.name, file.size);
  const reader = spawn<DocumentReader>(
    new Worker(new URL('../../../workers/documents.worker.ts', import.meta.url), {
      type: 'module',
    }),
    { signal },
  );
  const onPage = proxy((done: number, total: number) => {
    attaching.progress = `page ${done} of ${total}`;
  });
  const document = await reader.api
    .read(file, onPage)
    .catch((error: unknown) => (signal.aborted ? null : Promise.reject(error)))
    .finally(reader.end);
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
