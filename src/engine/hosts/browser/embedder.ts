import {
  EMBEDDER,
  EMBEDDER_FILES,
  EMBEDDER_FOLDER,
  type EmbedderWorkerApi,
} from '../../external/embeddings/spec.ts';
import { Fault, toFaultRecord } from '../../fault.ts';
import { MANIFEST_FILE } from '../../files/folder.ts';
import type { Embedder } from '../../model.ts';
import type { LoadProgress } from '../../spec.ts';
import { findHub } from '../mirror.ts';
import { spawn, type Spawned } from '../spawn.ts';
import { MODELS_FOLDER } from './installed.ts';

/** Whether the embedder loads without the network. It starts no worker. */
export async function isEmbedderStored(): Promise<boolean> {
  try {
    const root = await navigator.storage.getDirectory();
    const models = await root.getDirectoryHandle(MODELS_FOLDER);
    const folder = await models.getDirectoryHandle(EMBEDDER_FOLDER);
    const open = async (path: string): Promise<File> =>
      (await folder.getFileHandle(path.replaceAll('/', '--'))).getFile();
    const { files, damaged } = JSON.parse(await (await open(MANIFEST_FILE)).text());
    if (damaged?.length) return false;
    const held = await Promise.all(EMBEDDER_FILES.map(open));
    return EMBEDDER_FILES.every((path, at) => held[at].size === files[path].size);
  } catch {
    return false;
  }
}

export type EmbedderState =
  | { status: 'idle' | 'ready' }
  | { status: 'loading'; progress: LoadProgress }
  | { status: 'failed'; fault: Fault };

// Between these, a question can overtake a long document, and an abort is heard.
const TEXTS_PER_CALL = 4;

const listeners = new Set<() => void>();
let state: EmbedderState = { status: 'idle' };
let shared: { worker: Spawned<EmbedderWorkerApi>; loaded: Promise<Embedder> } | null = null;

/** The page's one embedder, downloaded the first time. After a `Fault`, a new call tries afresh. */
export function loadEmbedder(): Promise<Embedder> {
  if (shared) return shared.loaded;
  const worker = spawn<EmbedderWorkerApi, LoadProgress>(
    new Worker(new URL('../../../../workers/embedder.worker.ts', import.meta.url), {
      type: 'module',
    }),
    {
      deathMessage: 'The search model stopped running. Try again.',
      onEvent: (progress) => setState({ status: 'loading', progress }),
      onEnd(fault) {
        shared = null;
        setState(fault.code === 'cancelled' ? { status: 'idle' } : { status: 'failed', fault });
      },
    },
  );
  shared = { worker, loaded: start(worker) };
  return shared.loaded;
}

/** Fetches whatever its files lack. One that is in memory would run on without them. */
export async function storeEmbedder(): Promise<void> {
  if (await isEmbedderStored()) return;
  if (state.status === 'ready') unloadEmbedder();
  await loadEmbedder();
}

/** Also cancels a download, which the next load resumes. */
export function unloadEmbedder(): void {
  shared?.worker.end(new Fault('cancelled', 'Loading the search model was cancelled.'));
}

export function embedderState(): EmbedderState {
  return state;
}

/** Returns the function that ends the watch. */
export function watchEmbedder(onChange: () => void): () => void {
  listeners.add(onChange);
  return () => listeners.delete(onChange);
}

function setState(next: EmbedderState): void {
  state = next;
  for (const listener of listeners) listener();
}

async function start(worker: Spawned<EmbedderWorkerApi>): Promise<Embedder> {
  // The runtime cannot be trusted after a failure, so any failure ends the worker.
  const fail = (error: unknown): never => {
    const fault = worker.isAlive ? explained(error) : (error as Fault);
    worker.end(fault);
    throw fault;
  };
  setState({ status: 'loading', progress: { phase: 'starting', done: 0, total: 0 } });
  await worker.api.load(await findHub()).catch(fail);
  setState({ status: 'ready' });
  return {
    async embed(texts, signal) {
      const vectors: Float32Array[] = [];
      for (let at = 0; at < texts.length; at += TEXTS_PER_CALL) {
        if (signal?.aborted) throw new Fault('cancelled', 'Embedding was cancelled.');
        vectors.push(...(await worker.api.embed(texts.slice(at, at + TEXTS_PER_CALL)).catch(fail)));
      }
      return vectors;
    },
  };
}

function explained(error: unknown): Fault {
  const { code, message } = toFaultRecord(error);
  // The downloader's advice is for models that a person picks.
  const cause = message.replace(/,? or choose (?:another|a smaller) model/, '');
  return new Fault(code, `The search model, ${EMBEDDER.id}, could not be loaded. ${cause}`);
}
