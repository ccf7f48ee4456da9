import type { Tuning } from '../../backends/webgpu/tiles.ts';
import { breaksEngine, Fault, type FaultRecord } from '../../fault.ts';
import type {
  GenerateRequest,
  Generation,
  GpuProfile,
  LoadedModel,
  Message,
  Model,
  ModelInfo,
  Prompt,
  RenderOptions,
  Scored,
  Token,
  TokenListener,
} from '../../model.ts';
import {
  isMlcBuild,
  parseModelName,
  specKey,
  type LoadOptions,
  type LoadProgress,
  type ModelSpec,
} from '../../spec.ts';
import { loadOnGpu, type TuningStore } from '../gpu-load.ts';
import { findHub } from '../mirror.ts';
import { spawn, type Spawned } from '../spawn.ts';
import { detectDevice } from './device.ts';
import { readNote, writeNote } from './notes.ts';

export type ModelWorkerEvent =
  | { type: 'progress'; progress: LoadProgress }
  | { type: 'token'; call: number; token: Token; sample: number }
  | { type: 'died'; fault: FaultRecord };

export interface Call {
  id: number;
  /** An abort that is sent after the call may arrive only once tokens have been written. */
  isAborted: boolean;
}

export interface ModelWorkerApi extends Pick<
  LoadedModel,
  'render' | 'tokenize' | 'holdBackground' | 'forget'
> {
  load(spec: ModelSpec, hubUrl: string, saved?: Tuning): Promise<Pick<Model, 'info' | 'gpu'>>;
  generate(call: Call, request: GenerateRequest): Promise<Generation[]>;
  score(call: Call, prefix: Prompt, continuation: Prompt): Promise<Scored>;
  abort(call: number): void;
}

const DEATH_MESSAGE =
  'The model stopped running, often for lack of memory. Try again, or choose a smaller model.';

/** The browser's side of `loadModel`. */
export async function loadLocalModel(
  reference: string | ModelSpec,
  options: LoadOptions = {},
): Promise<Model> {
  const { signal } = options;
  const spec = typeof reference === 'string' ? await specOf(reference, options) : { ...reference };
  let model: WorkerModel | undefined;
  const cancel = (): void => model?.worker.end(new Fault('cancelled', 'Loading was cancelled.'));

  // Neither runtime can be trusted after a failure, so each attempt gets a new worker.
  async function attempt(saved: Tuning | undefined, listeners: LoadOptions): Promise<Model> {
    const { worker } = (model = new WorkerModel(spec, listeners));
    if (signal?.aborted) cancel();
    try {
      const hub = options.hub && new URL(options.hub.replace(/\/*$/, '/'), location.href).href;
      return Object.assign(model, await worker.api.load(spec, hub || (await findHub()), saved));
    } catch (error) {
      worker.end(error instanceof Fault ? error : undefined);
      throw error;
    }
  }

  signal?.addEventListener('abort', cancel);
  try {
    // The CPU's kernels are the same on every device, and there a test would take seconds.
    if (spec.device !== 'webgpu') return await attempt(undefined, options);
    return await loadOnGpu(attempt, await tuningStoreFor(spec), options);
  } finally {
    signal?.removeEventListener('abort', cancel);
  }
}

/** A new browser may bring new compilers and features, so it tunes afresh. */
async function tuningStoreFor(spec: ModelSpec): Promise<TuningStore> {
  const name = `tuning:${specKey(spec)}`;
  const system = `${(await detectDevice()).adapter?.name} ${navigator.userAgent}`;
  return {
    read: () => readNote<Record<string, Tuning>>(name)?.[system],
    write: (tuning) => writeNote(name, { [system]: tuning }),
  };
}

async function specOf(reference: string, options: LoadOptions): Promise<ModelSpec> {
  const name = parseModelName(reference);
  const hasGpu = isMlcBuild(name.id) || (await detectDevice()).gpu !== null;
  const { device = hasGpu ? 'webgpu' : 'wasm', precision = null } = options;
  return { ...name, device, precision };
}

/** A model in a Web Worker of its own. When the worker dies, every call on it fails at once. */
export class WorkerModel implements Model {
  info!: ModelInfo;
  gpu?: GpuProfile;
  readonly worker: Spawned<ModelWorkerApi>;
  private readonly listeners = new Map<number, TokenListener>();
  private calls = 0;

  constructor({ id }: ModelSpec, { onProgress, onEnd }: LoadOptions) {
    // A bundler finds a worker only where its address is written out like this.
    const worker = isMlcBuild(id)
      ? new Worker(new URL('../../../../workers/webllm.worker.ts', import.meta.url), {
          type: 'module',
        })
      : new Worker(new URL('../../../../workers/model.worker.ts', import.meta.url), {
          type: 'module',
        });
    this.worker = spawn(worker, {
      deathMessage: DEATH_MESSAGE,
      onEnd,
      onEvent: (event: ModelWorkerEvent) => {
        if (event.type === 'token') this.listeners.get(event.call)?.(event.token, event.sample);
        else if (event.type === 'progress') onProgress?.(event.progress);
        else this.worker.end(new Fault(event.fault.code, event.fault.message));
      },
    });
  }

  render(messages: Message[], options?: RenderOptions): Promise<string> {
    // Copied, because the caller's objects may be reactive proxies, which cannot be posted.
    const plain = messages.map(({ role, content }) => ({ role, content }));
    return this.worker.api.render(plain, options);
  }

  tokenize(text: string): Promise<number[]> {
    return this.worker.api.tokenize(text);
  }

  generate(
    request: GenerateRequest,
    onToken?: TokenListener,
    signal?: AbortSignal,
  ): Promise<Generation[]> {
    const plain = { ...request, sampling: request.sampling && { ...request.sampling } };
    return this.call((call) => this.worker.api.generate(call, plain), signal, onToken);
  }

  score(prefix: Prompt, continuation: Prompt, signal?: AbortSignal): Promise<Scored> {
    return this.call((call) => this.worker.api.score(call, prefix, continuation), signal);
  }

  holdBackground(held: boolean): void {
    this.worker.api.holdBackground(held).catch(() => {});
  }

  forget(): Promise<void> {
    return this.worker.api.forget();
  }

  async dispose(reason = 'The model was unloaded. Try again to load it once more.'): Promise<void> {
    this.worker.end(new Fault('unloaded', reason));
  }

  private async call<T>(
    start: (call: Call) => Promise<T>,
    signal?: AbortSignal,
    onToken?: TokenListener,
  ): Promise<T> {
    const id = ++this.calls;
    const abort = (): void => void this.worker.api.abort(id).catch(() => {});
    if (onToken) this.listeners.set(id, onToken);
    const result = start({ id, isAborted: signal?.aborted ?? false });
    signal?.addEventListener('abort', abort);
    try {
      return await result;
    } catch (error) {
      if (breaksEngine(error)) this.worker.end(error);
      throw error;
    } finally {
      signal?.removeEventListener('abort', abort);
      this.listeners.delete(id);
    }
  }
}
