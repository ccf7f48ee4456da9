import type { ProgressListener } from '../spec.ts';
import { sha256Hex } from '../checksum.ts';
import { ADAPTER_CONFIG, ADAPTER_WEIGHTS } from '../weights/adapter-config.ts';
import { countParameters, readArchitecture } from '../convert/architecture.ts';
import { convertCheckpoint, GRAPH_NAMES } from '../convert/convert.ts';
import { openConverted } from '../convert/converted.ts';
import { mergeAdapter } from '../convert/merge-adapter.ts';
import { openCheckpoint, type Checkpoint } from '../weights/safetensors.ts';
import type { Folder } from './folder.ts';
import { recordFiles } from './inventory.ts';
import type { Manifest } from './manifest.ts';
import { discardingIfDamaged, type Plan } from './plan.ts';
import type { Repository } from './repository.ts';
import type { Route } from './route.ts';
import { sampledChecksum } from './sampled-checksum.ts';
import { copySupportFiles, mergeSupportFiles, SUPPORT_FILES } from './support-files.ts';

type Built = Pick<Manifest, 'graph' | 'dataFiles' | 'parameters' | 'files'>;

// Whole files, scales and unquantised tables included.
const EXPORT_BYTES_PER_PARAMETER = { f32: 4, f16: 2, q8: 1.05, q4: 1.2, q4f16: 0.85 };

/** Turns a plan whose files are all on the device into a model that loads. */
export async function build(
  plan: Plan,
  target: Folder,
  onProgress: ProgressListener,
): Promise<Omit<Manifest, 'format' | 'fingerprint'>> {
  const { route, source, adapter, files } = plan;
  const built =
    route.kind === 'convert'
      ? await convert(plan, route, target, onProgress)
      : await describeExport(source.folder, route);
  return {
    ...built,
    route: route.kind,
    precision: route.precision,
    weightsChecksum: await weightsChecksumOf(plan),
    commit: (adapter?.repository ?? source).commit,
    unchecked: files.flatMap(({ repository, file }) => (repository.isChecked(file) ? [] : [file])),
    base: adapter?.base ?? null,
    damaged: [],
  };
}

async function convert(
  { source, config: baseConfig, adapter }: Plan,
  { files, precision }: Route & { kind: 'convert' },
  target: Folder,
  onProgress: ProgressListener,
): Promise<Built> {
  const base = source.converted ? await openConverted(source.folder) : await open(source, files);
  const { checkpoint, config } = adapter
    ? mergeAdapter(
        { checkpoint: base, config: baseConfig },
        await open(adapter.repository, [ADAPTER_WEIGHTS]),
        adapter.config,
      )
    : { checkpoint: base, config: baseConfig };
  if (adapter) await mergeSupportFiles(source.folder, adapter.repository.folder, config, target);
  else await copySupportFiles(source.folder, target);

  const shape = readArchitecture(config);
  const written = await convertCheckpoint(checkpoint, shape, precision, target, onProgress);
  const dataFiles = written.map((file) => `onnx/${file}`);
  const graphs = Object.values(GRAPH_NAMES).map((name) => `onnx/${name}.onnx`);
  return {
    graph: `onnx/${GRAPH_NAMES.wholeCache}`,
    dataFiles,
    parameters: countParameters(shape),
    files: await recordFiles(target, [...SUPPORT_FILES, ...graphs, ...dataFiles]),
  };
}

async function describeExport(folder: Folder, route: Route & { kind: 'export' }): Promise<Built> {
  const files = await recordFiles(folder, [...SUPPORT_FILES, ...route.files]);
  const bytes = route.files.reduce((sum, file) => sum + files[file]!.size, 0);
  return {
    graph: route.graph,
    dataFiles: route.files.slice(1),
    parameters: route.parameters ?? Math.round(bytes / EXPORT_BYTES_PER_PARAMETER[route.precision]),
    files,
  };
}

function open(repository: Repository, shards: string[]): Promise<Checkpoint> {
  return discardingIfDamaged(repository, shards, () => openCheckpoint(repository.folder, shards));
}

async function weightsChecksumOf({ source, route, adapter }: Plan): Promise<string> {
  const own =
    source.converted?.weightsChecksum ?? (await sampledChecksum(source.folder, route.files));
  if (!adapter) return own;
  const added = await sampledChecksum(adapter.repository.folder, [ADAPTER_CONFIG, ADAPTER_WEIGHTS]);
  return sha256Hex(own + added).slice(0, own.length);
}
