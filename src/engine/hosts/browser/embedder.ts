import { wrap, type Remote } from 'comlink';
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
import { transferFaults } from '../spawn.ts';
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
let shared: { worker: WorkerEmbedder; loaded: Promise<Embedder> } | null = null;

transferFaults();

/** The page's one embedder, downloaded the first time. After a `Fault`, a new call tries afresh. */
export function loadEmbedder(): Promise<Embedder> {
  if (!shared) {
    const worker = new WorkerEmbedder();
    shared = { worker, loaded: worker.load() };
  }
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

function become(next: EmbedderState): void {
  state = next;
  for (const listener of listeners) listener();
}

class WorkerEmbedder implements Embedder {
  private readonly worker = new Worker(
    new URL('../../../../workers/embedder.worker.ts', import.meta.url),
    { type: 'module' },
  );
  private readonly remote: Remote<EmbedderWorkerApi> = wrap(this.worker);
  private readonly pending = new Set<(fault: Fault) => void>();
  private death: Fault | null = null;

  async load(): Promise<Embedder> {
    const died = (): void =>
      this.end(new Fault('engine-died', 'The search model stopped running. Try again.'));
    this.worker.addEventListener('error', died);
    // A worker that is killed raises no event, but it does let go of its locks.
    void this.remote.lifeline().then((lock) => navigator.locks.request(lock, died));
    this.worker.addEventListener('message', ({ data }) => {
      if (data.progress && !this.death) become({ status: 'loading', progress: data.progress });
    });
    become({ status: 'loading', progress: { phase: 'starting', done: 0, total: 0 } });
    await this.settle(this.remote.load(await this.settle(findHub())));
    become({ status: 'ready' });
    return this;
  }

  async embed(texts: string[], signal?: AbortSignal): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    for (let at = 0; at < texts.length; at += TEXTS_PER_CALL) {
      if (signal?.aborted) throw new Fault('cancelled', 'Embedding was cancelled.');
      vectors.push(...(await this.settle(this.remote.embed(texts.slice(at, at + TEXTS_PER_CALL)))));
    }
    return vectors;
  }

  end(fault: Fault): void {
    if (this.death) return;
    this.death = fault;
    this.worker.terminate();
    shared = null;
    for (const reject of this.pending) reject(fault);
    become(fault.code === 'cancelled' ? { status: 'idle' } : { status: 'failed', fault });
  }

  /** The runtime cannot be trusted after a failure, so any failure ends the worker. */
  private settle<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.death) return reject(this.death);
      this.pending.add(reject);
      work
        .then(resolve, (error: unknown) => this.end(explained(error)))
        .finally(() => this.pending.delete(reject));
    });
  }
}

function explained(error: unknown): Fault {
  const { code, message } = toFaultRecord(error);
  // The downloader's advice is for models that a person picks.
  const cause = message.replace(/,? or choose (?:another|a smaller) model/, '');
  return new Fault(code, `The search model, ${EMBEDDER.id}, could not be loaded. ${cause}`);
}
