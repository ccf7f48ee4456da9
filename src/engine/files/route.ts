import * as v from 'valibot';
import { countParameters, type Config } from '../architectures/config.ts';
import type { Architecture } from '../architectures/decoder.ts';
import { readArchitecture } from '../architectures/families.ts';
import { Fault } from '../fault.ts';
import type { Precision } from '../model.ts';
import { MAX_WASM_BYTES, type ModelSpec } from '../spec.ts';
import type { NamedBase } from '../weights/adapter-config.ts';
import { BYTES_PER_WEIGHT, type Quantisation } from '../weights/quantise.ts';
import { damaged, readJson } from './folder.ts';
import type { Repository } from './repository.ts';

/** How a repository becomes a running model. `files` are its weights. */
export type Route = { files: string[]; precision: Precision; parameters?: number } & (
  | { kind: 'checkpoint'; architecture: Architecture }
  | { kind: 'quantise'; architecture: Architecture; precision: Quantisation; parameters: number }
  | { kind: 'gguf' }
  | { kind: 'export'; graph: string }
  | { kind: 'adapter'; base: NamedBase }
);

export interface Wish extends Pick<ModelSpec, 'device' | 'precision'> {
  shaderF16: boolean;
  /** Asks for a GGUF file, by its quantisation, such as Q4_K_M, or by its name. */
  tag?: string;
  /** For the base of an adapter, which only our own engine can apply. */
  noExport?: boolean;
}

const EXPORT_NAMES: Partial<Record<Precision, string[]>> = {
  f32: ['model'],
  f16: ['model_fp16'],
  q8: ['model_quantized', 'model_int8', 'model_uint8'],
  q4: ['model_q4'],
  q4f16: ['model_q4f16'],
};

const OWN_PRECISIONS: Precision[] = ['f32', 'q8', 'q4'];

/** The exports to fall back on, where our engine cannot run the checkpoint. */
const GPU_EXPORTS: Precision[] = ['q4f16', 'q4', 'f16', 'f32'];
const CPU_EXPORTS: Precision[] = ['f32', 'q4', 'q8'];

// Of the measured models, those from here up keep 97% of their top tokens at 8 bits.
const MIN_Q8_PARAMETERS = 300e6;
// A browser has neither the memory nor the patience for more bits in a model this large.
const MIN_Q4_PARAMETERS = 1e9;

// ONNX Runtime copies a graph file into its 4 GB heap and parses it there. One of 1.28 GB is
// reported to load in a browser, and one of 1.43 GB to run out of memory.
const MAX_GRAPH_BYTES = 1.35e9;
// On the CPU the data files go into that heap too.
const MAX_HEAP_BYTES = 4e9;

const MAX_DATA_FILES = 100;
export const SHARD_INDEX = 'model.safetensors.index.json';
const ShardIndex = v.object({
  weight_map: v.record(v.string(), v.pipe(v.string(), v.regex(/^\w[\w.-]*\.safetensors$/))),
});

/** Our own engine comes first on every device. */
export async function chooseRoute(
  repository: Repository,
  config: Config,
  wish: Wish,
): Promise<Route> {
  const exports = exportsFor(wish);
  let refusal: Fault | undefined;
  try {
    const own = await checkpointOf(repository, config, wish);
    if (own) return own;
  } catch (error) {
    if (!(error instanceof Fault) || error.code !== 'unsupported-model') throw error;
    refusal = error;
  }
  let tooLarge: Fault | undefined;
  for (const precision of exports) {
    const route = await exportOf(repository, config, precision);
    if (!route) continue;
    const excess = await excessOf(repository, route, wish);
    if (!excess) return route;
    tooLarge ??= excess;
  }
  throw tooLarge ?? refusal ?? (await noWeights(repository, wish));
}

/** Null for an export that ONNX Runtime has room for on this device. */
async function excessOf(
  repository: Repository,
  { files, precision }: Route,
  { device }: Wish,
): Promise<Fault | null> {
  if (device === 'cpu') return null;
  const sizes = await Promise.all(files.map(async (file) => (await repository.size(file)) ?? 0));
  const refusal = (bytes: number, where: string, limit: number): Fault =>
    new Fault(
      'unsupported-model',
      `The ${precision} export of ${repository.name} has ${(bytes / 1e9).toFixed(2)} GB ${where}, and in a browser ONNX Runtime has room for ${limit / 1e9} GB. Choose the model's GGUF file or checkpoint, or a smaller model.`,
    );
  if (sizes[0] > MAX_GRAPH_BYTES) return refusal(sizes[0], 'in one graph file', MAX_GRAPH_BYTES);
  const total = sizes.reduce((sum, size) => sum + size);
  const overflows = device === 'wasm' && total > MAX_HEAP_BYTES;
  return overflows ? refusal(total, 'to hold on the CPU', MAX_HEAP_BYTES) : null;
}

/** Says which precisions the repository does have, or else which files were looked for. */
async function noWeights(repository: Repository, wish: Wish): Promise<Fault> {
  const offered = new Set<string>((await shardsOf(repository)) ? OWN_PRECISIONS : []);
  for (const precision of wish.noExport ? [] : (Object.keys(EXPORT_NAMES) as Precision[])) {
    if (runs(precision, wish) && (await graphOf(repository, precision))) offered.add(precision);
  }
  const names = Object.values(EXPORT_NAMES).flatMap((each) => each.map((name) => `${name}.onnx`));
  const exports = wish.noExport ? '' : `, or in onnx/ or at the top one of ${names.join(', ')}`;
  const needsF16 = !wish.noExport && !runs('f16', wish) ? ' This GPU cannot run the f16 ones.' : '';
  const advice =
    offered.size > 0
      ? `It has weights for ${[...offered].join(', ')}. Choose ${offered.size > 1 ? 'one of those' : 'that precision'}, or another model.`
      : `It needs a GGUF file, model.safetensors or its shards${exports}.${needsF16} Choose another model.`;
  const wanted = wish.precision ? `at ${wish.precision}` : 'here';
  return new Fault(
    'unsupported-model',
    `${repository.name} has no weights that can run ${wanted}. ${advice}`,
  );
}

export function refuseOversized({ name }: Repository, { device }: Wish, bytes: number): void {
  if (device !== 'wasm' || bytes <= MAX_WASM_BYTES) return;
  throw new Fault(
    'unsupported-model',
    `${name} needs ${(bytes / 1e9).toFixed(1)} GB for its weights, and without a GPU a browser has room for ${MAX_WASM_BYTES / 1e9} GB. Choose a smaller model, or fewer bits.`,
  );
}

function runs(precision: Precision, { device, shaderF16 }: Wish): boolean {
  return device !== 'webgpu' || shaderF16 || !precision.endsWith('f16');
}

function exportsFor(wish: Wish): Precision[] {
  const { device, precision, noExport } = wish;
  if (precision && !runs(precision, wish)) {
    throw new Fault(
      'unsupported-model',
      `This GPU lacks shader-f16, which ${precision} needs. Choose a q4 or f32 build.`,
    );
  }
  if (noExport) return [];
  if (precision) return precision in EXPORT_NAMES ? [precision] : [];
  return (device === 'webgpu' ? GPU_EXPORTS : CPU_EXPORTS).filter((each) => runs(each, wish));
}

async function checkpointOf(
  repository: Repository,
  config: Config,
  wish: Wish,
): Promise<Route | null> {
  if (wish.precision && !OWN_PRECISIONS.includes(wish.precision)) return null;
  const files = await shardsOf(repository);
  if (!files) return null;
  const architecture = readArchitecture(config);
  const parameters = countParameters(architecture);
  const precision = wish.precision ?? usualPrecision(wish.device, parameters);
  const isRounded = precision === 'q8' || precision === 'q4';
  refuseOversized(repository, wish, parameters * (isRounded ? BYTES_PER_WEIGHT[precision] : 2));
  const model = { files, architecture, parameters };
  return isRounded
    ? { kind: 'quantise', precision, ...model }
    : { kind: 'checkpoint', precision, ...model };
}

function usualPrecision(device: Wish['device'], parameters: number): Precision {
  if (device === 'cpu') return parameters >= MIN_Q8_PARAMETERS ? 'q8' : 'f32';
  return parameters >= MIN_Q4_PARAMETERS ? 'q4' : 'f32';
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
  const graph = await graphOf(repository, precision);
  if (!graph) return null;
  const files = [`${graph}.onnx`, ...(await dataFilesOf(repository, `${graph}.onnx`))];
  return { kind: 'export', precision, files, graph, parameters: parametersIfKnown(config) };
}

async function graphOf(repository: Repository, precision: Precision): Promise<string | null> {
  // Transformers.js keeps its exports in onnx/; Optimum and the GenAI builder write to the top.
  for (const graph of EXPORT_NAMES[precision]!.flatMap((name) => [`onnx/${name}`, name])) {
    if ((await repository.size(`${graph}.onnx`)) !== null) return graph;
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
