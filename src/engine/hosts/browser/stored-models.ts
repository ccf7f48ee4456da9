import { displayName } from '../../catalogue.ts';
import {
  deleteMlcBuild,
  listMlcBuilds,
  verifyMlcBuild,
  type StoredMlcBuild,
} from '../../external/webllm/store.ts';
import type { Manifest } from '../../files/manifest.ts';
import type { Precision } from '../../model.ts';
import {
  isMlcBuild,
  type ByteListener,
  type LoadProgress,
  type ModelName,
  type ModelSpec,
  type ProgressListener,
  type Verdict,
} from '../../spec.ts';
import { findHub } from '../mirror.ts';
import { spawn, type Remote } from '../spawn.ts';
import { detectDevice } from './device.ts';

/** A model that takes up room in this browser. */
export interface StoredModel {
  /** Loads it through the pool. Where the precision is fixed, either device reads the same files. */
  spec: ModelSpec;
  name: string;
  /** What it takes up now. */
  bytes: number;
  /** A model is `damaged` if a file is missing, has the wrong size, or failed its last check. */
  state: 'ready' | 'incomplete' | 'damaged';
  /** How far the download of an incomplete model got, in bytes; null where that is not known. */
  download: { done: number; total: number } | null;
  /** Whether every download matched a hash from the hub. Never so for a folder. */
  hashesChecked: boolean;
  /** Each is null where it is not known until the model has been installed. */
  route: Manifest['route'] | null;
  precision: Precision | null;
  /** The model that an adapter goes on. */
  base: ModelName | null;
}

export interface PickedFolder {
  /** Each path begins with the folder's own name, unless the files were picked one by one. */
  files: { path: string; blob: Blob }[];
  /** For an adapter, in place of the base that it names. */
  base: ModelName | null;
  device: ModelSpec['device'];
  shaderF16: boolean;
}

export interface BrowserInstall {
  spec: ModelSpec;
  hubUrl: string;
  shaderF16: boolean;
}

/** What the worker serves. It also emits its progress. */
export interface StoredModelsApi {
  listModels(device: ModelSpec['device']): Promise<Omit<StoredModel, 'name'>[]>;
  deleteModel(spec: ModelSpec): Promise<void>;
  eraseAllModels(): Promise<void>;
  verifyModel(spec: ModelSpec): Promise<Verdict>;
  addFolder(picked: PickedFolder): Promise<ModelName>;
  installModel(request: BrowserInstall): Promise<void>;
}

/** Every model that takes up room in this browser, by name. */
export async function listModels(): Promise<StoredModel[]> {
  const { device } = await thisDevice();
  const [own, builds] = await Promise.all([
    inWorker((api) => api.listModels(device)),
    listMlcBuilds(),
  ]);
  return [
    ...own.map((model) => ({ ...model, name: displayName(model.spec.id) })),
    ...builds.map(fromMlcBuild),
  ].sort((a, b) => a.name.localeCompare(b.name));
}

/**
 * A worker that has the model loaded goes on working until it is closed. Like all that changes or
 * checks a model, this waits for a download of it in any tab, so cancel that first.
 */
export async function deleteModel(spec: ModelSpec): Promise<void> {
  if (isMlcBuild(spec.id)) return deleteMlcBuild(spec.id);
  return inWorker((api) => api.deleteModel({ ...spec }));
}

export async function eraseAllModels(): Promise<void> {
  await inWorker((api) => api.eraseAllModels());
  for (const { build } of await listMlcBuilds()) await deleteMlcBuild(build.id);
}

/** Hashes the stored files again, with no network. What is damaged is replaced at the next load. */
export async function verifyModel(spec: ModelSpec, onProgress?: ByteListener): Promise<Verdict> {
  if (isMlcBuild(spec.id)) return verifyMlcBuild(spec.id, onProgress);
  return inWorker((api) => api.verifyModel({ ...spec }), onProgress);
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
  await inWorker((api) => api.verifyModel({ ...spec }), onProgress, signal);
  const [hubUrl, { shaderF16 }] = await Promise.all([findHub(), thisDevice()]);
  const request = { spec: { ...spec }, hubUrl, shaderF16 };
  await inWorker((api) => api.installModel(request), onProgress, signal);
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
  return inWorker((api) => api.addFolder(picked), onProgress, signal);
}

/** A worker for each job, so that ending it cancels the job and frees its memory. */
function inWorker<T>(
  work: (api: Remote<StoredModelsApi>) => Promise<T>,
  onEvent?: ProgressListener,
  signal?: AbortSignal,
): Promise<T> {
  const { api, end } = spawn<StoredModelsApi, LoadProgress>(
    new Worker(new URL('../../../../workers/stored-models.worker.ts', import.meta.url), {
      type: 'module',
    }),
    { signal, onEvent, deathMessage: 'The stored models could not be reached. Reload the page.' },
  );
  return work(api).finally(end);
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
