import { availableParallelism } from 'node:os';
import { EMBEDDER, EMBEDDER_MEGABYTES } from '../src/models/embedder-spec.ts';
import type { ProgressListener } from '../src/models/spec.ts';
import type { Embedder } from '../src/reflection/retrieval/embedder.ts';
import { installEmbedder } from '../workers/engines/embeddings/install.ts';
import { hubRepository } from '../workers/engines/onnx/install/repository.ts';
import { DiskFolder } from './disk-folder.ts';
import { cacheRoot, hubFolderPath, hubUrl } from './environment.ts';
import { convertedFolder } from './model-source.ts';
import { printLine } from './terminal.ts';

const MOST_THREADS = 4;

/** Downloads the embedder unless it is in the cache, and returns the folder that holds it. */
export async function fetchEmbedder(onProgress?: ProgressListener): Promise<DiskFolder> {
  const folder = new DiskFolder(hubFolderPath(cacheRoot(), EMBEDDER.id, EMBEDDER.revision));
  const repository = hubRepository({ ...EMBEDDER, hubUrl: hubUrl() }, folder);
  await installEmbedder(repository, convertedFolder(EMBEDDER, 'q8'), (progress) => {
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
  const { openEmbedder } = await import('../workers/engines/embeddings/open.ts');
  const intraOpNumThreads = Math.min(MOST_THREADS, availableParallelism());
  return openEmbedder(folder, 'cpu', { intraOpNumThreads });
}
