import { availableParallelism } from 'node:os';
import { EMBEDDER, EMBEDDER_MEGABYTES } from '../../external/embeddings/spec.ts';
import type { ProgressListener } from '../../spec.ts';
import type { Embedder } from '../../model.ts';
import { installEmbedder } from '../../external/embeddings/install.ts';
import { hubRepository } from '../../files/repository.ts';
import { DiskFolder } from './disk-folder.ts';
import { cacheRoot, hubFolderPath, hubUrl } from './environment.ts';
import { installFolder } from './model-source.ts';
import { printLine } from '../../../../cli/terminal.ts';

const MAX_THREADS = 4;

/** Downloads the embedder unless it is in the cache, and returns the folder that holds it. */
export async function fetchEmbedder(onProgress?: ProgressListener): Promise<DiskFolder> {
  const folder = new DiskFolder(hubFolderPath(cacheRoot(), EMBEDDER.id, EMBEDDER.revision));
  const repository = hubRepository({ ...EMBEDDER, hubUrl: hubUrl() }, folder);
  await installEmbedder(repository, installFolder(EMBEDDER, 'q8'), (progress) => {
    if (progress.phase === 'checking') {
      printLine(`Fetching the search model, ${EMBEDDER.id} (${EMBEDDER_MEGABYTES} MB, once).`);
    }
    onProgress?.(progress);
  });
  return folder;
}

/** The page's embedder, on the native CPU runtime. */
export async function loadNativeEmbedder(
  onProgress?: ProgressListener,
): Promise<Embedder & { release(): Promise<void> }> {
  const folder = await fetchEmbedder(onProgress);
  // Imported late, because the runtime takes a second to load.
  const { openEmbedder } = await import('../../external/embeddings/open.ts');
  const intraOpNumThreads = Math.min(MAX_THREADS, availableParallelism());
  return openEmbedder(folder, 'cpu', { intraOpNumThreads });
}
