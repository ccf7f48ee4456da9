import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import type { CpuPlatform } from '../../backends/wasm/arena.ts';
import { createWasmBackend } from '../../backends/wasm/backend.ts';
import { bestKernels } from '../../backends/wasm/kernels.ts';
import {
  formatServerReference,
  isServerReference,
  parseServerReference,
} from '../../external/openai/reference.ts';
import { Fault } from '../../fault.ts';
import { isTransient } from '../../files/hub.ts';
import { install, type Installation } from '../../files/install.ts';
import type { Repository } from '../../files/repository.ts';
import { startEngine, type Host } from '../../load.ts';
import type { Precision } from '../../model.ts';
import type { Engine } from '../../runtime/engine.ts';
import type { LoadOptions, ModelName, ModelSpec, ProgressListener } from '../../spec.ts';
import { agreementOf, describeRounding } from '../../weights/agreement.ts';
import {
  findBase,
  findModel,
  fingerprintOf,
  installedPrecision,
  installFolder,
  pulledCopyOf,
  type Source,
} from './model-source.ts';

interface NodeOptions extends LoadOptions {
  /** For tests, in place of the WASM back end. */
  createBackend?: Host['createBackend'];
}

// Decoding is bound by memory, so more threads than this only contend.
const THREADS = Math.min(8, availableParallelism());

const EXPORTS_NEED_CPU =
  "In Node, an ONNX export runs only on the CPU. Run it there, or choose the model's checkpoint or a GGUF file.";

/** The Node side of `loadModel`. An adapter's reference may end in `+BASE`. */
export async function loadLocalModel(
  reference: string | ModelSpec,
  given: NodeOptions = {},
): Promise<Engine> {
  const isText = typeof reference === 'string';
  const model = isText ? reference : `${reference.id}@${reference.revision}`;
  const precision = (isText ? given.precision : reference.precision) ?? null;
  const { signal } = given;
  const cancelled = new Fault('cancelled', 'Loading was cancelled.');
  // Every step of a load reports its progress, so that is where an abort stops the work.
  const onProgress: ProgressListener = (progress) => {
    if (signal?.aborted) throw cancelled;
    given.onProgress?.(progress);
  };
  const options = { ...given, onProgress };
  const { id, revision } = await findModel(model);
  const isOnGpu = (isText ? given.device : reference.device) === 'webgpu';
  const spec: ModelSpec = { id, revision, device: isOnGpu ? 'webgpu' : 'cpu', precision };
  const start = (createBackend: Host['createBackend'], listeners: LoadOptions): Promise<Engine> => {
    const host: Host = {
      install: async () => installSource(await findModel(model, options), precision, options),
      createBackend,
      async startExport(installation, exported) {
        if (isOnGpu) throw new Fault('unsupported-model', EXPORTS_NEED_CPU);
        const sessionOptions = { intraOpNumThreads: THREADS };
        return (await importOnnx()).startExport(spec, installation, exported, { sessionOptions });
      },
      yieldToEventLoop: () => setImmediate(),
    };
    return startEngine(spec, host, listeners.onProgress);
  };
  const starting = isOnGpu
    ? import('./dawn.ts').then(({ loadThroughDawn }) => loadThroughDawn(spec, start, options))
    : start(given.createBackend ?? ((plan) => createWasmBackend(nodePlatform(), plan)), options);
  // The caller does not wait for a stalled download to notice the abort.
  return new Promise((resolve, reject) => {
    const cancel = (): void => reject(cancelled);
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    void starting
      .then((engine) => (signal?.aborted ? engine.dispose() : resolve(engine)), reject)
      .finally(() => signal?.removeEventListener('abort', cancel));
  });
}

/** Tells a path from a hub id, and loads nothing. */
export async function nameModel(model: string): Promise<ModelName> {
  if (isServerReference(model)) {
    return { id: formatServerReference(parseServerReference(model)), revision: 'main' };
  }
  const { id, revision } = await findModel(model);
  return { id, revision };
}

let kernels: WebAssembly.Module | undefined;

export function nodePlatform(count = THREADS): CpuPlatform {
  // Node 20 has relaxed SIMD behind a flag, and its baseline compiler gets the 32-bit dot product wrong.
  const isNode20 = process.versions.node.startsWith('20.');
  if (isNode20) setFlagsFromString('--experimental-wasm-relaxed-simd');
  const start: CpuPlatform['threads']['start'] = (workerData) => {
    const worker = new Worker(new URL('./kernels-thread.js', import.meta.url), {
      workerData,
      execArgv: [],
    });
    // The others take on the work of a thread that cannot start.
    worker.on('error', () => {}).unref();
    return () => void worker.terminate();
  };
  return { module: (kernels ??= bestKernels({ trustsDot: !isNode20 })), threads: { count, start } };
}

async function installSource(
  source: Source,
  precision: Precision | null,
  options: LoadOptions,
  isBase = false,
): Promise<Installation> {
  const { onProgress, onNotice } = options;
  let hasRewritten = false;
  const fingerprint = await fingerprintOf(source);
  const installFrom = (repository: Repository): Promise<Installation> =>
    install({
      device: 'cpu',
      precision,
      shaderF16: false,
      tag: source.tag,
      noExport: isBase,
      repository,
      target: installFolder(source.key, precision),
      fingerprint,
      installBase: isBase
        ? undefined
        : async (named) => {
            const base = await findBase(source, named, options);
            const own = precision ?? (await installedPrecision(base));
            const name = { id: base.id, revision: base.revision };
            return { ...(await installSource(base, own, options, true)), name };
          },
      onProgress(progress) {
        hasRewritten ||= progress.phase === 'converting';
        onProgress?.(progress);
      },
      onUnchecked: (files) =>
        onNotice?.(`Kept unchecked, since the hub gave no hash: ${files.join(', ')}.`),
    });
  const installation = await installFrom(source.repository).catch(async (error: unknown) => {
    const pulled = isTransient(error) ? await pulledCopyOf(source) : null;
    if (!pulled) throw error;
    return installFrom(pulled);
  });
  const { precision: kept, route } = installation.manifest;
  if (hasRewritten && route === 'rewritten' && kept !== 'f32') {
    const agreement = describeRounding(agreementOf(source.id, kept));
    onNotice?.(
      `${source.id} now has ${kept[1]}-bit weights. ${agreement} The precision f32 is exact.`,
    );
  }
  return installation;
}

/** Imported late, because the runtime takes a second to load and only a ready export needs it. */
function importOnnx(): Promise<typeof import('../../external/onnx/load.ts')> {
  return import('../../external/onnx/load.ts').catch((cause: unknown) => {
    throw new Fault(
      'unsupported-model',
      `ONNX Runtime could not be loaded on ${process.platform} ${process.arch}; it has no build for Intel Macs. Choose the model's checkpoint or a GGUF file.`,
      { cause },
    );
  });
}
