import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { q8AgreementOf, describeRounding } from '../src/models/agreement.ts';
import { isPassing } from '../src/engine/files/hub.ts';
import type { ModelSpec, ProgressListener, ModelName } from '../src/engine/spec.ts';
import { Fault } from '../src/engine/fault.ts';
import type { LanguageModel, Precision } from '../src/engine/model.ts';
import { install, type Installation } from '../src/engine/files/install.ts';
import type { Repository } from '../src/engine/files/repository.ts';
import {
  convertedFolder,
  findBase,
  findModel,
  fingerprintOf,
  pulledCopyOf,
} from './model-source.ts';
import { printLine } from './terminal.ts';

export interface NativeModelRequest {
  /** A hub id, with `@revision` if wanted, or a folder. An adapter may add `+BASE`. */
  model: string;
  precision?: Precision | null;
  onProgress?: ProgressListener;
}

// Decoding is bound by memory, so more threads than this only contend.
const MAX_THREADS = 8;

/** Loads a model on the native CPU runtime, downloading and converting it the first time. */
export async function loadNativeModel(
  request: NativeModelRequest,
): Promise<LanguageModel & { release(): Promise<void> }> {
  // Imported late, because the runtime takes a second to load and most commands never need it.
  const { loadEngine } = await import('../src/engine/external/onnx/load.ts').catch(
    (cause: unknown) => {
      throw new Fault(
        'unsupported-model',
        `ONNX Runtime could not be loaded on ${process.platform} ${process.arch}; it has no build for Intel Macs. Run "npm start" and use the app.`,
        { cause },
      );
    },
  );
  const { spec, installation } = await installNativeModel(request);
  request.onProgress?.({ phase: 'starting', done: 0, total: 0 });
  return loadEngine(spec, installation, {
    sessionOptions: { intraOpNumThreads: Math.min(MAX_THREADS, availableParallelism()) },
    yieldToEventLoop: () => setImmediate(),
  });
}

export async function installNativeModel(
  request: NativeModelRequest,
): Promise<{ spec: ModelSpec; installation: Installation }> {
  const { precision = null, onProgress = (): void => {} } = request;
  const source = await findModel(request.model);
  const { id, revision, key, base } = source;
  const spec: ModelSpec = { id, revision, device: 'cpu', precision };
  let hasConverted = false;
  const fingerprint = await fingerprintOf(source, base);
  const installFrom = (repository: Repository): Promise<Installation> =>
    install({
      ...spec,
      shaderF16: false,
      repository,
      target: convertedFolder(key, precision),
      fingerprint,
      findBase: (named) => findBase(repository, base, named),
      onProgress(progress) {
        hasConverted ||= progress.phase === 'converting';
        onProgress(progress);
      },
      onUnchecked: (files) =>
        printLine(`Kept unchecked, since the hub gave no hash: ${files.join(', ')}.`),
    });
  const installation = await installFrom(source.repository).catch(async (error: unknown) => {
    const pulled = isPassing(error) ? await pulledCopyOf(source) : null;
    if (!pulled) throw error;
    return installFrom(pulled);
  });
  if (hasConverted && installation.manifest.precision === 'q8') {
    const agreement = describeRounding(q8AgreementOf(id, 'node'));
    printLine(`${id} now has 8-bit weights. ${agreement} --precision f32 is exact.`);
  }
  return { spec, installation };
}

/** Tells a folder from a hub id, and loads nothing. */
export async function nameModel(model: string): Promise<ModelName> {
  const { id, revision } = await findModel(model);
  return { id, revision };
}
