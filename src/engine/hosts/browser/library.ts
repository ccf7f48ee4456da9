import { wrap, type Remote } from 'comlink';
import {
  deleteMlcBuild,
  listMlcBuilds,
  verifyMlcBuild,
  type StoredMlcBuild,
} from '../../external/webllm/store.ts';
import { Fault } from '../../fault.ts';
import {
  isMlcBuild,
  type ByteListener,
  type LoadProgress,
  type ModelName,
  type ModelSpec,
  type ProgressListener,
  type Verdict,
} from '../../spec.ts';
import { displayName } from './catalogue.ts';
import { detectDevice } from './device.ts';
import { transferFaults } from './fault-transfer.ts';
import { findHub } from './hub-address.ts';
import type { LibraryWorkerApi } from './library-protocol.ts';
import type { StoredModel } from './library-types.ts';

export type { ByteListener, ModelName, StoredModel, Verdict };

// Whatever changes or checks a model waits for a download of it, in any tab. Cancel that first.

transferFaults();

/** Every model that takes up room in this browser, by name. */
export async function listModels(): Promise<StoredModel[]> {
  const { device } = await thisDevice();
  const [own, builds] = await Promise.all([
    inWorker((library) => library.listModels(device)),
    listMlcBuilds(),
  ]);
  return [
    ...own.map((model) => ({ ...model, name: displayName(model.spec.id) })),
    ...builds.map(fromMlcBuild),
  ].sort((a, b) => a.name.localeCompare(b.name));
}

/** A worker that has the model loaded goes on working until it is closed. */
export async function deleteModel(spec: ModelSpec): Promise<void> {
  if (isMlcBuild(spec.id)) return deleteMlcBuild(spec.id);
  return inWorker((library) => library.deleteModel({ ...spec }));
}

export async function eraseAllModels(): Promise<void> {
  await inWorker((library) => library.eraseAllModels());
  for (const { build } of await listMlcBuilds()) await deleteMlcBuild(build.id);
}

/** Hashes the stored files again, with no network. What is damaged is replaced at the next load. */
export async function verifyModel(spec: ModelSpec, onProgress?: ByteListener): Promise<Verdict> {
  if (isMlcBuild(spec.id)) return verifyMlcBuild(spec.id, onProgress);
  return inWorker((library) => library.verifyModel({ ...spec }), onProgress);
}

/**
 * Verifies, and then fetches or makes again whatever is damaged or missing, without starting the
 * model. A WebLLM build only drops what is damaged, and its next load fetches that.
 */
export async function repairModel(
  spec: ModelSpec,
  onProgress?: ProgressListener,
  signal?: AbortSignal,
): Promise<void> {
  if (isMlcBuild(spec.id)) {
    await verifyMlcBuild(spec.id, (bytes) => onProgress?.({ ...bytes, phase: 'checking' }));
    return;
  }
  await inWorker((library) => library.verifyModel({ ...spec }), onProgress, signal);
  const [hubUrl, { shaderF16 }] = await Promise.all([findHub(), thisDevice()]);
  const request = { spec: { ...spec }, hubUrl, shaderF16 };
  await inWorker((library) => library.installModel(request), onProgress, signal);
}

/**
 * Copies a model from the files of a picked folder, or from a GGUF file's parts. For an adapter that names no base
 * on the hub, it rejects with the code `unknown-model`: ask for one, and call again with it. That
 * may be a hub id or another added folder.
 */
export async function addFolder(
  files: File[],
  onProgress?: ByteListener,
  base?: ModelName,
  signal?: AbortSignal,
): Promise<ModelName> {
  const picked = {
    files: Array.from(files, (blob) => ({ path: blob.webkitRelativePath || blob.name, blob })),
    base: base ? { id: base.id, revision: base.revision } : null,
    ...(await thisDevice()),
  };
  return inWorker((library) => library.addFolder(picked), onProgress, signal);
}

/** A worker for each job, so that ending it cancels the job and frees its memory. */
function inWorker<T>(
  work: (library: Remote<LibraryWorkerApi>) => Promise<T>,
  onProgress?: ProgressListener,
  signal?: AbortSignal,
): Promise<T> {
  const worker = new Worker(new URL('../../../../workers/library.worker.ts', import.meta.url), {
    type: 'module',
  });
  return new Promise<T>((resolve, reject) => {
    const cancel = (): void => reject(new Fault('cancelled', 'It was cancelled.'));
    if (signal?.aborted) return cancel();
    signal?.addEventListener('abort', cancel, { once: true });
    worker.addEventListener('error', () =>
      reject(new Fault('unexpected', 'The stored models could not be reached. Reload the page.')),
    );
    worker.addEventListener('message', ({ data }: MessageEvent<{ progress?: LoadProgress }>) => {
      if (data.progress) onProgress?.(data.progress);
    });
    work(wrap(worker)).then(resolve, reject);
  }).finally(() => worker.terminate());
}

async function thisDevice(): Promise<{ device: ModelSpec['device']; shaderF16: boolean }> {
  const { gpu } = await detectDevice();
  return { device: gpu ? 'webgpu' : 'wasm', shaderF16: gpu?.f16 ?? false };
}

function fromMlcBuild({ build, bytes, complete, hashesChecked }: StoredMlcBuild): StoredModel {
  return {
    spec: { id: build.id, revision: 'main', device: 'webgpu', precision: build.precision },
    name: build.name,
    bytes,
    state: complete ? 'ready' : 'incomplete',
    download: complete ? null : { done: bytes, total: Math.max(bytes, build.downloadBytes) },
    hashesChecked,
    route: null,
    precision: build.precision,
    base: null,
  };
}
