import { availableParallelism } from 'node:os';
import { installEmbedder } from '../../external/embeddings/install.ts';
import { EMBEDDER, EMBEDDER_MEGABYTES } from '../../external/embeddings/spec.ts';
import { hubRepository } from '../../files/repository.ts';
import type { Embedder } from '../../model.ts';
import type { LoadOptions } from '../../spec.ts';
import { DiskFolder } from './disk-folder.ts';
import { cacheRoot, hubFolderPath, hubUrl } from './environment.ts';
import { installFolder } from './model-source.ts';

type Listeners = Pick<LoadOptions, 'onProgress' | 'onNotice'>;

const MAX_THREADS = 4;

/** Downloads the embedder unless it is in the cache, and returns the folder that holds it. */
export async function fetchEmbedder({ onProgress, onNotice }: Listeners = {}): Promise<DiskFolder> {
  const folder = new DiskFolder(hubFolderPath(cacheRoot(), EMBEDDER.id, EMBEDDER.revision));
  const repository = hubRepository({ ...EMBEDDER, hubUrl: hubUrl() }, folder);
  await installEmbedder(repository, installFolder(EMBEDDER, 'q8'), (progress) => {
    if (progress.phase === 'checking') {
      onNotice?.(`Fetching the search model, ${EMBEDDER.id} (${EMBEDDER_MEGABYTES} MB, once).`);
    }
    onProgress?.(progress);
  });
  return folder;
}

/** The page's embedder, on the native CPU runtime. */
export async function loadNativeEmbedder(
  listeners?: Listeners,
): Promise<Embedder & { release(): Promise<void> }> {
  const folder = await fetchEmbedder(listeners);
  // Imported late, because the runtime takes a second to load.
  const { openEmbedder } = await import('../../external/embeddings/open.ts');
  const intraOpNumThreads = Math.min(MAX_THREADS, availableParallelism());
  return openEmbedder(folder, 'cpu', { intraOpNumThreads });
}

let shared: Promise<Embedder> | null = null;

/** The process's one embedder. After a failure, a new call tries afresh. */
export function loadEmbedder(): Promise<Embedder> {
  return (shared ??= loadNativeEmbedder().catch((error: unknown) => {
    shared = null;
    throw error;
  }));
}
