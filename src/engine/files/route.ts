// Chooses which of a repository's weights to install: a checkpoint, a GGUF file or an ONNX export.

import * as v from 'valibot';
import { countParameters, type Config } from '../architectures/config.ts';
import type { Architecture } from '../architectures/decoder.ts';
import { readArchitecture } from '../architectures/families.ts';
import { Fault } from '../fault.ts';
import { BYTES_PER_WEIGHT, type Precision, type Quantisation } from '../model.ts';
import { MAX_WASM_BYTES, type ModelSpec } from '../spec.ts';
import type { NamedBase } from '../weights/adapter-config.ts';
import { partsOf } from '../weights/gguf.ts';
import { describeGguf } from '../weights/open.ts';
import { damaged, readJson } from './folder.ts';
import type { Repository } from './repository.ts';

/** How a repository becomes a running model. `files` are its weights. */
export type InstallRoute = { files: string[]; precision: Precision; parameters?: number } & (
  | { kind: 'checkpoint'; architecture: Architecture }
  | { kind: 'quantise'; architecture: Architecture; precision: Quantisation; parameters: number }
  | { kind: 'gguf' }
  | { kind: 'export'; graph: string }
  | { kind: 'adapter'; base: NamedBase }
);

export interface WeightsRequest extends Pick<ModelSpec, 'device' | 'precision'> {
  shaderF16: boolean;
  /** Asks for a GGUF file, by its quantisation, such as Q4_K_M, or by its name. */
  tag?: string;
  /** Rules out ONNX exports. An adapter's base needs this, since only our own engine can apply a LoRA. */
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

/** Chooses the weights to install. A checkpoint for our own engine is preferred to an ONNX export. */
export async function chooseRoute(
  repository: Repository,
  config: Config,
  request: WeightsRequest,
): Promise<InstallRoute> {
  const exports = exportsFor(request);
  let refusal: Fault | undefined;
  try {
    const own = await checkpointOf(repository, config, request);
    if (own) return own;
  } catch (error) {
    if (!(error instanceof Fault) || error.code !== 'unsupported-model') throw error;
    refusal = error;
  }
  let tooLarge: Fault | undefined;
  for (const precision of exports) {
    const route = await exportOf(repository, config, precision);
    if (!route) continue;
    const excess = await excessOf(repository, route, request);
    if (!excess) return route;
    tooLarge ??= excess;
  }
  throw tooLarge ?? refusal ?? (await noWeights(repository, request));
}

/** Returns a fault if an export is too large for ONNX Runtime on this device. */
async function excessOf(
  repository: Repository,
  { files, precision }: InstallRoute,
  { device }: WeightsRequest,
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
async function noWeights(repository: Repository, request: WeightsRequest): Promise<Fault> {
  const offered = new Set<string>((await shardsOf(repository)) ? OWN_PRECISIONS : []);
  for (const precision of request.noExport ? [] : (Object.keys(EXPORT_NAMES) as Precision[])) {
    if (runs(precision, request) && (await graphOf(repository, precision))) offered.add(precision);
  }
  const names = Object.values(EXPORT_NAMES).flatMap((each) => each.map((name) => `${name}.onnx`));
  const exports = request.noExport ? '' : `, or in onnx/ or at the top one of ${names.join(', ')}`;
  const needsF16 =
    !request.noExport && !runs('f16', request) ? ' This GPU cannot run the f16 ones.' : '';
  const advice =
    offered.size > 0
      ? `It has weights for ${[...offered].join(', ')}. Choose ${offered.size > 1 ? 'one of those' : 'that precision'}, or another model.`
      : `It needs a GGUF file, model.safetensors or its shards${exports}.${needsF16} Choose another model.`;
  const wanted = request.precision ? `at ${request.precision}` : 'here';
  return new Fault(
    'unsupported-model',
    `${repository.name} has no weights that can run ${wanted}. ${advice}`,
  );
}

export function refuseOversized(
  { name }: Repository,
  { device }: WeightsRequest,
  bytes: number,
): void {
  if (device !== 'wasm' || bytes <= MAX_WASM_BYTES) return;
  throw new Fault(
    'unsupported-model',
    `${name} needs ${(bytes / 1e9).toFixed(1)} GB for its weights, and without a GPU a browser has room for ${MAX_WASM_BYTES / 1e9} GB. Choose a smaller model, or fewer bits.`,
  );
}

function runs(precision: Precision, { device, shaderF16 }: WeightsRequest): boolean {
  return device !== 'webgpu' || shaderF16 || !precision.endsWith('f16');
}

function exportsFor(request: WeightsRequest): Precision[] {
  const { device, precision, noExport } = request;
  if (precision && !runs(precision, request)) {
    throw new Fault(
      'unsupported-model',
      `This GPU lacks shader-f16, which ${precision} needs. Choose a q4 or f32 build.`,
    );
  }
  if (noExport) return [];
  if (precision) return precision in EXPORT_NAMES ? [precision] : [];
  return (device === 'webgpu' ? GPU_EXPORTS : CPU_EXPORTS).filter((each) => runs(each, request));
}

async function checkpointOf(
  repository: Repository,
  config: Config,
  request: WeightsRequest,
): Promise<InstallRoute | null> {
  if (request.precision && !OWN_PRECISIONS.includes(request.precision)) return null;
  const files = await shardsOf(repository);
  if (!files) return null;
  const architecture = readArchitecture(config);
  const parameters = countParameters(architecture);
  const precision = request.precision ?? usualPrecision(request.device, parameters);
  const isRounded = precision === 'q8' || precision === 'q4';
  refuseOversized(repository, request, parameters * (isRounded ? BYTES_PER_WEIGHT[precision] : 2));
  const model = { files, architecture, parameters };
  return isRounded
    ? { kind: 'quantise', precision, ...model }
    : { kind: 'checkpoint', precision, ...model };
}

function usualPrecision(device: WeightsRequest['device'], parameters: number): Precision {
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
): Promise<InstallRoute | null> {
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

const USUAL_TAGS: Partial<Record<Precision, string[]>> = {
  q4: ['Q4_K_M', 'Q4_K_S', 'IQ4_XS', 'Q4_0'],
  q8: ['Q8_0'],
  f16: ['F16', 'BF16'],
  f32: ['BF16', 'F16', 'F32'],
};
const MAX_NAMED = 12;

/**
 * Finds a model's GGUF files, and checks their headers before any is downloaded. Returns null if the
 * repository has no GGUF file, and none was asked for.
 */
export async function ggufRoute(
  repository: Repository,
  request: WeightsRequest,
): Promise<InstallRoute | null> {
  const first = await findFile(repository, request);
  if (!first) return null;
  const files = partsOf(first);
  const open = repository.peek.bind(repository);
  const { precision, parameters } = await describeGguf({ open }, files);
  return { kind: 'gguf', files, precision, parameters };
}

async function findFile(
  repository: Repository,
  { tag, precision }: WeightsRequest,
): Promise<string | null> {
  const isName = tag !== undefined && (!repository.isRemote || /\.gguf$/i.test(tag));
  if (isName && (!repository.isRemote || (await repository.size(tag)) !== null)) return tag;
  const listed = await repository.list();
  if (!listed && tag && !isName) return guessFile(repository, tag);
  const models = (listed ?? []).filter(
    (file) => /\.gguf$/i.test(file) && !/mmproj|imatrix/i.test(file) && partsOf(file)[0] === file,
  );
  if (!tag && models.length <= 1) return models[0] ?? null;

  const tags = tag ? [tag] : (USUAL_TAGS[precision ?? 'q4'] ?? []).concat(precision ? [] : 'Q8_0');
  for (const each of tags) {
    const pattern = new RegExp(
      `(?:^|[/._-])${each.replaceAll('.', '\\.')}(?:-\\d{5}-of-\\d{5})?\\.gguf$`,
      'i',
    );
    // If both `M-Q4_0` and `M-UD-Q4_0` match, the shorter name is the one that is meant.
    const found = models.filter((file) => pattern.test(file)).sort((a, b) => a.length - b.length);
    // A person's folder may hold several models, where a repository holds several builds of one.
    if (found.length === 1 || (found.length > 1 && repository.isRemote)) return found[0];
  }
  const others =
    models.length > 0
      ? `It has ${models.slice(0, MAX_NAMED).join(', ')}. Name one of them.`
      : 'Check the name, or choose another model.';
  const cause = tag ? `has no GGUF file for ${tag}` : 'has several GGUF files';
  throw new Fault('unknown-model', `${repository.name} ${cause}. ${others}`);
}

/** Tries the names that converters usually give, for a mirror that does not list its files. */
async function guessFile(repository: Repository, tag: string): Promise<string> {
  const model = /\/([^@]+?)(?:[-_.]GGUF)?(?:@|$)/i.exec(repository.name)![1];
  const names = [`${model}-${tag.toUpperCase()}.gguf`, `${model}.${tag.toUpperCase()}.gguf`];
  for (const name of [...names, ...names.map((each) => each.toLowerCase())]) {
    if ((await repository.size(name)) !== null) return name;
  }
  throw new Fault(
    'unknown-model',
    `No GGUF file for ${tag} was found in ${repository.name}. Check the name, or give the file's own after the colon.`,
  );
}

const RESAVE = 'Load it with Transformers or PEFT, and save it again as safetensors.';
const ORIGINAL = 'Choose a GGUF file of the model, or its safetensors checkpoint.';

const FOREIGN_FORMATS: [name: RegExp, kind: string, advice: string][] = [
  [/\.ggml$|ggml.*\.bin$/i, 'in the format that came before GGUF', ORIGINAL],
  [/^params_shard_\d+\.bin$/, 'part of an MLC build', 'Choose that build by its id instead.'],
  [/^(?!training_args).*\.(?:bin|pth?|ckpt)$/i, 'a PyTorch pickle, which can run code', RESAVE],
  [/\.(?:h5|keras|msgpack|npz)$/i, 'a TensorFlow, Flax or NumPy file', RESAVE],
  [/\.(?:tflite|litertlm|task|mlmodel|pte|engine)$/i, 'a build for another runtime', ORIGINAL],
  [/\.(?:zip|tar|t?gz|7z)$/i, 'an archive', 'Unpack it, and choose the folder that it holds.'],
];

/** If no file holds weights in a supported format, throws a fault that names the format they are in. */
export function refuseForeignFormats(names: string[]): void {
  if (names.some((name) => /\.(?:safetensors|onnx|gguf)$|^onnx$/i.test(name))) return;
  for (const [pattern, kind, advice] of FOREIGN_FORMATS) {
    const name = names.find((each) => pattern.test(each));
    if (name)
      throw new Fault('unsupported-model', `${name} is ${kind}, and cannot be loaded. ${advice}`);
  }
}
