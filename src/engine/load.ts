import { recordGraph } from './architectures/decoder.ts';
import { readArchitecture } from './architectures/families.ts';
import { cacheBytesPerToken, type Backend, type BackendPlan } from './backends/backend.ts';
import { CheckedFolder } from './files/manifest.ts';
import { repairFailed, type Installation } from './files/install.ts';
import type { Device, GpuProfile, LocalDevice } from './model.ts';
import type { Decoder, DecoderLimits } from './runtime/decoder.ts';
import { Engine } from './runtime/engine.ts';
import { PagedDecoder } from './runtime/paged-decoder.ts';
import { Scheduler } from './runtime/scheduler.ts';
import type { Tokenizer } from './runtime/tokenizer.ts';
import type { ModelSpec, ProgressListener } from './spec.ts';
import {
  buildTokenizer,
  openAdapter,
  openCheckpoint,
  openGgufModel,
  readDescription,
  type Description,
  type OpenModel,
} from './weights/open.ts';
import { tensorBytes } from './weights/tensor.ts';

/** What differs between a page and Node. */
export interface Host {
  /** Finds the model's files, and fetches or repairs whatever they lack. */
  install(spec: ModelSpec, onProgress: ProgressListener): Promise<Installation>;
  createBackend(plan: BackendPlan): Promise<Backend>;
  /** Starts a ready export on ONNX Runtime. */
  startExport(installation: Installation, model: ExportedModel): Promise<Started>;
  /** See `Scheduler`. */
  yieldToEventLoop(): Promise<void>;
}

export interface ExportedModel extends Pick<Description, 'config'> {
  /** The size of its tokenizer. */
  tokens: number;
}

export interface Started {
  decoder: Decoder;
  /** What the model was trained for. */
  contextLength: number;
  gpu?: GpuProfile;
  dispose(): void | Promise<void>;
}

const MAX_CONTEXT = 8192;
// The cache may grow past its budget to hold this many, or a large model could not read a conversation.
const MIN_CONTEXT = 2048;
// The cache grows as it is used. A model that needs less for its whole window still gets this, for batches.
const MIN_CACHE_BYTES = 2 ** 29;

const LIMITS: Record<LocalDevice, DecoderLimits> = {
  cpu: { rows: 16, chunk: 128, guesses: 7, cacheBytes: 2 ** 31 },
  wasm: { rows: 8, chunk: 64, guesses: 7, cacheBytes: 1.25 * 2 ** 30 },
  webgpu: { rows: 16, chunk: 512, guesses: 7, cacheBytes: 1.25 * 2 ** 30 },
};

/**
 * Installs a model on a host, and starts its engine. Stored files are hashed as they are read, so damaged weights never
 * answer: they are fetched or made again, and the load starts over.
 */
export async function startEngine(
  spec: ModelSpec,
  host: Host,
  onProgress: ProgressListener = () => {},
): Promise<Engine> {
  for (let isRetry = false; ; isRetry = true) {
    const installation = await host.install(spec, onProgress);
    const layers = installation.base ? [installation.base, installation] : [installation];
    const folders = layers.map(({ folder, manifest }) => new CheckedFolder(folder, manifest.files));
    const starting = start(spec, layers, folders, host, onProgress);
    // Damage may be the cause of any failure.
    const engine = await starting.catch(() => null);
    const found = await Promise.all(folders.map((folder) => folder.damagedFiles()));
    if (found.flat().length === 0) return starting;

    await engine?.dispose();
    for (const [at, files] of found.entries()) await layers[at].markDamaged(files);
    if (isRetry)
      throw repairFailed(found.flat(), 'A fresh copy was damaged too, so the disk may be failing.');
  }
}

async function start(
  spec: ModelSpec,
  layers: Installation[],
  [folder, adapterFolder]: CheckedFolder[],
  host: Host,
  onProgress: ProgressListener,
): Promise<Engine> {
  onProgress({ phase: 'starting', done: 0, total: 0 });
  const { route, dataFiles, precision, parameters } = layers[0].manifest;
  const open =
    route === 'export' ? readDescription : route === 'gguf' ? openGgufModel : openCheckpoint;
  let model: Description | OpenModel = await open(folder, dataFiles);
  if (adapterFolder) model = await openAdapter(adapterFolder, model as OpenModel);
  const tokenizer = buildTokenizer(model.tokenizer);
  const isExact = spec.precision === 'f32' || precision === 'f32';
  const { decoder, contextLength, gpu, dispose } =
    'tensors' in model
      ? await startOwn(
          model as OpenModel,
          { tokenizer, isExact, device: spec.device },
          host,
          onProgress,
        )
      : await host.startExport(layers[0], { config: model.config, tokens: tokenizer.size });
  const info = {
    id: spec.id,
    revision: spec.revision,
    weightsChecksum: layers.at(-1)!.manifest.weightsChecksum,
    device: spec.device,
    precision,
    parameters,
    contextLength: windowOf(contextLength, decoder.limits.cacheBytes, decoder.bytesPerToken),
    batchSize: decoder.limits.rows,
    ...(model.sampling && { sampling: model.sampling }),
    ...tokenizer.traits,
  };
  const scheduler = new Scheduler(decoder, host.yieldToEventLoop);
  return Object.assign(new Engine(info, tokenizer, scheduler, dispose), { gpu });
}

async function startOwn(
  { config, tensors, adapter, isAltered }: OpenModel,
  { tokenizer, isExact, device }: { tokenizer: Tokenizer; isExact: boolean; device: Device },
  host: Host,
  onProgress: ProgressListener,
): Promise<Started> {
  const architecture = readArchitecture(config);
  const graph = recordGraph(architecture, tensors, adapter);
  const bytesPerToken = cacheBytesPerToken({ graph, isExact });
  const limits = LIMITS[device as LocalDevice];
  const budget = Math.max(limits.cacheBytes, MIN_CONTEXT * bytesPerToken);
  const contextLength = windowOf(architecture.contextLength, budget, bytesPerToken);
  const cacheBytes = Math.max(MIN_CACHE_BYTES, contextLength * bytesPerToken);
  const total = [...tensors.values()].reduce((sum, tensor) => sum + tensorBytes(tensor), 0);
  let done = 0;
  const backend = await host.createBackend({
    graph,
    vocabulary: Math.min(tokenizer.size, architecture.vocabulary),
    // A chunk may take in its prompt's last token, and every other row adds one.
    passTokens: limits.chunk + limits.rows,
    contextLength,
    cacheBytes,
    isExact,
    onRead: (bytes) =>
      onProgress({ phase: 'starting', done: Math.min(total, (done += bytes)), total }),
    onTuning: () => onProgress({ phase: 'tuning', done: 0, total: 0 }),
  });
  const decoder = new PagedDecoder(
    backend,
    { ...limits, cacheBytes, draws: backend.maxDraws, ahead: backend.ahead },
    bytesPerToken,
    {
      layers: graph.layers,
      hidden: graph.hidden,
      adapter: isAltered ? 'fixed' : adapter ? 'switchable' : 'none',
    },
  );
  return { decoder, contextLength, gpu: backend.gpu, dispose: () => backend.dispose() };
}

function windowOf(trained: number, cacheBytes: number, bytesPerToken: number): number {
  const affordable = Math.floor(cacheBytes / bytesPerToken);
  return affordable < Math.min(trained, MAX_CONTEXT)
    ? affordable - (affordable % 256)
    : Math.min(trained, MAX_CONTEXT);
}
