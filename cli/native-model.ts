import { readdir, stat } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { folderNameOf } from '../src/models/installed.ts';
import {
  isMlcBuild,
  parseModelName,
  type ModelSpec,
  type ProgressListener,
} from '../src/models/spec.ts';
import { checksum } from '../src/reflection/checksum.ts';
import { Fault } from '../src/reflection/fault.ts';
import type { LanguageModel, Precision } from '../src/reflection/model.ts';
import { install } from '../workers/engines/onnx/install/install.ts';
import {
  hubRepository,
  localRepository,
  type Repository,
} from '../workers/engines/onnx/install/repository.ts';
import { DiskFolder } from './disk-folder.ts';
import { cacheRoot, hubFolderPath, hubUrl } from './environment.ts';

export interface NativeModelRequest {
  /** A hub id, with `@revision` if wanted, or a folder. */
  model: string;
  precision?: Precision | null;
  onProgress?: ProgressListener;
}

interface Source {
  id: string;
  revision: string;
  repository: Repository;
  /** Names the converted copy in the cache. */
  key: string;
  fingerprint?: string;
}

// Decoding is bound by memory, so more threads than this only contend.
const MOST_THREADS = 8;

/** Loads a model on the native CPU runtime, downloading and converting it the first time. */
export async function loadNativeModel(
  request: NativeModelRequest,
): Promise<LanguageModel & { release(): Promise<void> }> {
  const { precision = null, onProgress = (): void => {} } = request;
  const { id, revision, repository, key, fingerprint } = await findSource(request.model);
  const spec: ModelSpec = { id, revision, device: 'cpu', precision };
  // Imported late, because the runtime takes a second to load and most commands never need it.
  const { loadEngine } = await import('../workers/engines/onnx/load.ts').catch((cause: unknown) => {
    throw new Fault(
      'unsupported-model',
      `ONNX Runtime could not be loaded on ${process.platform} ${process.arch}; it has no build for Intel Macs. Run "npm start" and use the app.`,
      { cause },
    );
  });
  const installation = await install({
    ...spec,
    shaderF16: false,
    repository,
    target: new DiskFolder(join(cacheRoot(), 'converted', folderNameOf({ ...spec, id: key }))),
    fingerprint,
    onProgress,
  });
  onProgress({ phase: 'starting', done: 0, total: 0 });
  return loadEngine(spec, installation, {
    sessionOptions: { intraOpNumThreads: Math.min(MOST_THREADS, availableParallelism()) },
    breathe: () => setImmediate(),
  });
}

/** Tells a folder from a hub id, and loads nothing. */
export async function nameModel(model: string): Promise<Pick<ModelSpec, 'id' | 'revision'>> {
  const { id, revision } = await findSource(model);
  return { id, revision };
}

async function findSource(model: string): Promise<Source> {
  const path = resolve(model);
  if ((await stat(path).catch(() => null))?.isDirectory()) {
    const repository = localRepository(new DiskFolder(path));
    const fingerprint = await fingerprintOf(path);
    return { id: path, revision: 'main', repository, key: `local-${checksum(path)}`, fingerprint };
  }
  if (/^[./~\\]|^[A-Za-z]:\\/.test(model)) {
    throw new Fault(
      'unknown-model',
      `There is no folder ${model}. Give the folder that holds the model's config.json, or a hub id.`,
    );
  }
  const { id, revision } = parseModelName(model);
  if (isMlcBuild(id)) {
    throw new Fault(
      'unsupported-model',
      `${id} is a build for WebLLM, which runs only in a browser. Use it in the app, or give the id of the model's checkpoint or ONNX export.`,
    );
  }
  const address = { hubUrl: hubUrl(), id, revision, token: process.env.HF_TOKEN };
  const folder = new DiskFolder(hubFolderPath(cacheRoot(), id, revision));
  return { id, revision, repository: hubRepository(address, folder), key: id };
}

/** Changes when a fine-tune is saved again into the same folder. */
async function fingerprintOf(folder: string): Promise<string> {
  const names = (await readdir(folder)).filter((name) =>
    /\.(?:json|jinja|safetensors)$/.test(name),
  );
  const facts = names.sort().map(async (name) => {
    const { size, mtimeMs } = await stat(join(folder, name));
    return [name, size, mtimeMs];
  });
  return checksum(JSON.stringify(await Promise.all(facts)));
}
