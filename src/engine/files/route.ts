import * as v from 'valibot';
import { MAX_WASM_BYTES, type ModelSpec } from '../spec.ts';
import { Fault } from '../fault.ts';
import type { Device, Precision } from '../model.ts';
import { countParameters, readArchitecture, type Architecture } from '../convert/architecture.ts';
import type { ConvertedPrecision } from '../convert/decoder-graph.ts';
import { damaged, readJson } from './folder.ts';
import type { Repository } from './repository.ts';

/** How a repository becomes a running model. `files` are its weights. */
export type Route =
  | { kind: 'convert'; precision: ConvertedPrecision; files: string[]; shape: Architecture }
  | { kind: 'export'; precision: Precision; files: string[]; graph: string; parameters?: number };

export interface Wish extends Pick<ModelSpec, 'device' | 'precision'> {
  shaderF16: boolean;
  /** For the base of an adapter, which cannot be merged into an export. */
  checkpointOnly?: boolean;
}

const EXPORT_SUFFIXES: Record<Precision, string> = {
  f32: '',
  f16: '_fp16',
  q8: '_quantized',
  q4: '_q4',
  q4f16: '_q4f16',
};

type Attempt = `convert ${ConvertedPrecision}` | `export ${Precision}`;

// On a CPU our own graph comes first: half the download of a float32 export, and it batches.
const PREFERENCES: Record<Device, Attempt[]> = {
  webgpu: ['export q4f16', 'export q4', 'convert f32', 'export f16', 'export f32'],
  wasm: ['convert f32', 'export f32', 'export q4', 'export q8'],
  cpu: ['convert q8', 'convert f32', 'export f32', 'export q4', 'export q8'],
};

/** Of the measured models, those from here up keep 97% of their top tokens at 8 bits. */
export const MIN_Q8_PARAMETERS = 300e6;

const MAX_DATA_FILES = 100;
export const SHARD_INDEX = 'model.safetensors.index.json';
const ShardIndex = v.object({
  weight_map: v.record(v.string(), v.pipe(v.string(), v.regex(/^\w[\w.-]*\.safetensors$/))),
});

/** Decides before any weights are downloaded, so that a refusal is quick. */
export async function chooseRoute(
  repository: Repository,
  config: Record<string, unknown>,
  wish: Wish,
): Promise<Route> {
  let refusal: Fault | undefined;
  for (const attempt of attemptsFor(wish, config)) {
    const [kind, precision] = attempt.split(' ') as [Route['kind'], Precision];
    if (wish.checkpointOnly && kind === 'export') continue;
    try {
      const route =
        kind === 'convert'
          ? await conversionOf(repository, config, precision as ConvertedPrecision, wish.device)
          : await exportOf(repository, config, precision);
      if (route) return route;
    } catch (error) {
      if (!(error instanceof Fault) || error.code !== 'unsupported-model') throw error;
      refusal ??= error;
    }
  }
  const wanted = wish.precision ? `at ${wish.precision}` : 'here';
  const exports = wish.checkpointOnly ? '' : ' or an ONNX export in onnx/';
  throw (
    refusal ??
    new Fault(
      'unsupported-model',
      `${repository.name} has no weights that can run ${wanted}. It needs safetensors (for f32 or q8)${exports}. Choose another model or precision.`,
    )
  );
}

function attemptsFor(
  { device, precision, shaderF16 }: Wish,
  config: Record<string, unknown>,
): Attempt[] {
  const runnable = (name: string): boolean =>
    device !== 'webgpu' || shaderF16 || !name.endsWith('f16');
  const bearsQ8 = (parametersIfKnown(config) ?? 0) >= MIN_Q8_PARAMETERS;
  if (!precision) {
    return PREFERENCES[device].filter(
      (name) => runnable(name) && (bearsQ8 || name !== 'convert q8'),
    );
  }
  if (!runnable(precision)) {
    throw new Fault(
      'unsupported-model',
      `This GPU lacks shader-f16, which ${precision} needs. Choose a q4 or f32 build.`,
    );
  }
  const converts = precision === 'f32' || precision === 'q8';
  return converts ? [`convert ${precision}`, `export ${precision}`] : [`export ${precision}`];
}

async function conversionOf(
  repository: Repository,
  config: Record<string, unknown>,
  precision: ConvertedPrecision,
  device: Device,
): Promise<Route | null> {
  const files = repository.converted?.dataFiles ?? (await shardsOf(repository));
  if (!files) return null;
  const shape = readArchitecture(config);
  const bytes = countParameters(shape) * (precision === 'f32' ? 4 : 1.125);
  if (device === 'wasm' && bytes > MAX_WASM_BYTES) {
    throw new Fault(
      'unsupported-model',
      `${repository.name} needs ${(bytes / 1e9).toFixed(1)} GB for its weights, and without a GPU a browser has room for ${MAX_WASM_BYTES / 1e9} GB. Choose a smaller model.`,
    );
  }
  return { kind: 'convert', precision, files, shape };
}

async function shardsOf(repository: Repository): Promise<string[] | null> {
  if ((await repository.size('model.safetensors')) !== null) return ['model.safetensors'];
  if (!(await repository.pull(SHARD_INDEX))) return null;
  const index = await readJson(repository.folder, SHARD_INDEX);
  if (!v.is(ShardIndex, index)) throw damaged(SHARD_INDEX, 'it does not list plain shard names');
  return [...new Set(Object.values(index.weight_map))];
}

async function exportOf(
  repository: Repository,
  config: Record<string, unknown>,
  precision: Precision,
): Promise<Route | null> {
  const name = `model${EXPORT_SUFFIXES[precision]}`;
  // Transformers.js keeps its exports in onnx/; Optimum and the GenAI builder write to the top.
  for (const graph of [`onnx/${name}`, name]) {
    if ((await repository.size(`${graph}.onnx`)) === null) continue;
    const files = [`${graph}.onnx`, ...(await dataFilesOf(repository, `${graph}.onnx`))];
    return { kind: 'export', precision, files, graph, parameters: parametersIfKnown(config) };
  }
  return null;
}

async function dataFilesOf(repository: Repository, graphFile: string): Promise<string[]> {
  const files: string[] = [];
  while (files.length < MAX_DATA_FILES) {
    const file = `${graphFile}_data${files.length === 0 ? '' : `_${files.length}`}`;
    if ((await repository.size(file)) === null) break;
    files.push(file);
  }
  const dotted = `${graphFile}.data`;
  return files.length === 0 && (await repository.size(dotted)) !== null ? [dotted] : files;
}

function parametersIfKnown(config: Record<string, unknown>): number | undefined {
  try {
    return countParameters(readArchitecture(config));
  } catch {
    return undefined;
  }
}
