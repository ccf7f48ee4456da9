import * as v from 'valibot';
import { MANIFEST_FILE } from '../../../../src/models/installed.ts';
import type { ProgressListener } from '../../../../src/models/spec.ts';
import { Fault } from '../../../../src/reflection/fault.ts';
import { PRECISIONS } from '../../../../src/reflection/model.ts';
import { countParameters } from '../convert/architecture.ts';
import { convertCheckpoint, GRAPH_NAMES } from '../convert/convert.ts';
import { openCheckpoint } from '../convert/safetensors.ts';
import { readJson, type Folder } from '../folder.ts';
import { sampledChecksum } from './sampled-checksum.ts';
import type { Repository } from './repository.ts';
import { chooseRoute, type Route, type Wish } from './route.ts';

const Manifest = v.object({
  /** Raise it when the converter's output changes; older conversions are then made again. */
  format: v.literal(1),
  /** Changes when the files of a local folder do. */
  fingerprint: v.string(),
  weightsChecksum: v.string(),
  route: v.picklist(['convert', 'export']),
  precision: v.picklist(PRECISIONS),
  /** The graph's path without `.onnx`, and the paths of its data files. */
  graph: v.string(),
  dataFiles: v.array(v.string()),
  parameters: v.number(),
});
export type Manifest = v.InferOutput<typeof Manifest>;

export interface Installation {
  manifest: Manifest;
  /** Holds the config, the tokenizer and the graph. */
  folder: Folder;
}

export interface InstallRequest extends Wish {
  repository: Repository;
  /** Where the result is kept. If it is the repository's own folder, the checkpoint is dropped. */
  target: Folder;
  fingerprint?: string;
  /** Throws if this many more bytes cannot be stored. */
  ensureRoom?: (bytes: number) => Promise<void>;
  onProgress: ProgressListener;
}

const REQUIRED_FILES = ['config.json', 'tokenizer.json'];
const OPTIONAL_FILES = ['tokenizer_config.json', 'generation_config.json', 'chat_template.jinja'];

// Whole files, scales and unquantised tables included.
const EXPORT_BYTES_PER_PARAMETER = { f32: 4, f16: 2, q8: 1.05, q4: 1.2, q4f16: 0.85 };

/** Makes a model ready to load. Once that is done, it needs no network again. */
export async function install(request: InstallRequest): Promise<Installation> {
  const { repository, target, fingerprint = '' } = request;
  const kept = await readJson(target, MANIFEST_FILE).catch(() => null);
  const folderOf = ({ route }: Manifest): Folder =>
    route === 'convert' ? target : repository.folder;
  if (v.is(Manifest, kept) && kept.fingerprint === fingerprint) {
    const installation = { manifest: kept, folder: folderOf(kept) };
    if (await isWhole(installation)) return installation;
  }

  await target.remove(MANIFEST_FILE);
  request.onProgress({ phase: 'checking', done: 0, total: 0 });
  const route = await chooseRoute(repository, await pullConfig(repository), request);
  const weightBytes = await pullFiles(route, request);
  const built =
    route.kind === 'convert' ? await convert(route, request) : describeExport(route, weightBytes);
  const { kind, precision } = route;
  const weightsChecksum = await sampledChecksum(repository.folder, route.files);
  const manifest: Manifest = {
    format: 1,
    fingerprint,
    weightsChecksum,
    route: kind,
    precision,
    ...built,
  };
  await target.write(MANIFEST_FILE, [new TextEncoder().encode(JSON.stringify(manifest))]);
  if (kind === 'convert' && target === repository.folder) {
    for (const shard of route.files) await target.remove(shard);
  }
  return { manifest, folder: folderOf(manifest) };
}

type Built = Pick<Manifest, 'graph' | 'dataFiles' | 'parameters'>;

async function isWhole({ manifest, folder }: Installation): Promise<boolean> {
  const files = [...REQUIRED_FILES, `${manifest.graph}.onnx`, ...manifest.dataFiles];
  return (await Promise.all(files.map((file) => folder.open(file)))).every(Boolean);
}

async function pullConfig(repository: Repository): Promise<Record<string, unknown>> {
  await repository.pull('config.json');
  const config = await discardingIfDamaged(repository, ['config.json'], () =>
    readJson(repository.folder, 'config.json'),
  );
  if (config) return config;
  throw new Fault(
    'unknown-model',
    `No model was found at ${repository.name}: it has no config.json. Check the name, or choose another model.`,
  );
}

/** Returns the size of the weights. */
async function pullFiles(route: Route, request: InstallRequest): Promise<number> {
  const { repository, ensureRoom, onProgress } = request;
  const required = [...route.files, ...REQUIRED_FILES];
  const sizes = new Map<string, number>();
  for (const file of [...OPTIONAL_FILES, ...REQUIRED_FILES, ...route.files]) {
    const size = await repository.size(file);
    if (size !== null) sizes.set(file, size);
    else if (required.includes(file)) throw lacks(repository, file);
  }
  const total = [...sizes.values()].reduce((sum, size) => sum + size);
  await ensureRoom?.(total + (route.kind === 'convert' ? 4 * countParameters(route.shape) : 0));

  let done = 0;
  for (const file of sizes.keys()) {
    const pulled = await repository.pull(file, (count) => {
      done += count;
      onProgress({ phase: 'downloading', done, total: Math.max(done, total) });
    });
    if (!pulled) throw lacks(repository, file);
    if (!file.endsWith('.json')) continue;
    await discardingIfDamaged(repository, [file], () => readJson(repository.folder, file));
  }
  return route.files.reduce((sum, file) => sum + sizes.get(file)!, 0);
}

async function convert(
  { files, shape, precision }: Route & { kind: 'convert' },
  { repository, target, onProgress }: InstallRequest,
): Promise<Built> {
  const checkpoint = await discardingIfDamaged(repository, files, () =>
    openCheckpoint(repository.folder, files),
  );
  const dataFiles = await convertCheckpoint(checkpoint, shape, precision, target, onProgress);
  if (target !== repository.folder) {
    for (const name of [...REQUIRED_FILES, ...OPTIONAL_FILES]) {
      const file = await repository.folder.open(name);
      await (file ? target.write(name, [await file.read(0, file.size)]) : target.remove(name));
    }
  }
  return {
    graph: `onnx/${GRAPH_NAMES.wholeCache}`,
    dataFiles: dataFiles.map((file) => `onnx/${file}`),
    parameters: countParameters(shape),
  };
}

function describeExport(route: Route & { kind: 'export' }, weightBytes: number): Built {
  return {
    graph: route.graph,
    dataFiles: route.files.slice(1),
    parameters:
      route.parameters ?? Math.round(weightBytes / EXPORT_BYTES_PER_PARAMETER[route.precision]),
  };
}

/** A damaged download must not be kept, or every retry would fail on it. */
async function discardingIfDamaged<T>(
  repository: Repository,
  files: string[],
  read: () => Promise<T>,
): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof Fault && error.code === 'download-broken') {
      for (const file of files) await repository.discard(file);
    }
    throw error;
  }
}

function lacks(repository: Repository, file: string): Fault {
  return new Fault(
    'unsupported-model',
    `${repository.name} lacks ${file}, which is needed to run it. Choose another model.`,
  );
}
