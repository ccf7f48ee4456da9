import { wrap, type Remote } from 'comlink';
import { Fault, type FaultRecord } from '../../fault.ts';
import type {
  GenerateRequest,
  Generation,
  LoadedModel,
  Message,
  ModelInfo,
  Prompt,
  RenderOptions,
  Scored,
  Token,
  TokenListener,
} from '../../model.ts';
import {
  isMlcBuild,
  type LoadProgress,
  type ModelSpec,
  type ProgressListener,
} from '../../spec.ts';
import { findHub } from '../mirror.ts';
import { transferFaults } from '../spawn.ts';
import { selfTest } from './self-test.ts';

export type WorkerEvent =
  | { type: 'progress'; progress: LoadProgress }
  | { type: 'token'; call: number; token: Token; sample: number }
  | { type: 'died'; fault: FaultRecord };

export interface Call {
  id: number;
  /** An abort that is sent after the call may arrive only once tokens have been written. */
  isAborted: boolean;
}

/**
 * What a model worker exposes through Comlink. Events travel on the same port as the replies, so a
 * call's tokens always arrive before its result.
 */
export interface ModelWorkerApi {
  load(spec: ModelSpec, hubUrl: string): Promise<ModelInfo>;
  render(messages: Message[], options?: RenderOptions): Promise<string>;
  tokenize(text: string): Promise<number[]>;
  generate(call: Call, request: GenerateRequest): Promise<Generation[]>;
  score(call: Call, prefix: Prompt, continuation: Prompt): Promise<Scored>;
  abort(call: number): void;
  holdBackground(held: boolean): void;
  forget(): Promise<void>;
  /** Resolves with the name of a Web Lock that the worker holds for as long as it lives. */
  lifeline(): Promise<string>;
}

export interface LoadOptions {
  onProgress?: ProgressListener;
  signal?: AbortSignal;
  /** Leaves out the test that follows a load on a GPU. */
  skipsTest?: boolean;
}

transferFaults();

/** A model in a Web Worker of its own. When the worker dies, every call on it fails at once. */
export class WorkerModel implements LoadedModel {
  info!: ModelInfo;
  private readonly worker: Worker;
  private readonly remote: Remote<ModelWorkerApi>;
  private readonly listeners = new Map<number, TokenListener>();
  private readonly pending = new Set<(fault: Fault) => void>();
  private death: Fault | null = null;
  private calls = 0;

  /** Rejects with a `Fault`; its code is `cancelled` after an abort. */
  static async load(spec: ModelSpec, options: LoadOptions): Promise<WorkerModel> {
    const { onProgress, signal, skipsTest } = options;
    const model = new WorkerModel(startWorker(spec), onProgress);
    const cancel = (): void => model.die(new Fault('cancelled', 'Loading was cancelled.'));
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    try {
      const hubUrl = await model.settle(findHub());
      model.info = await model.settle(model.remote.load(spec, hubUrl));
      // The CPU's kernels are the same on every device, and there the test would take seconds.
      if (spec.device === 'webgpu' && !skipsTest) {
        onProgress?.({ phase: 'testing', done: 0, total: 0 });
        await selfTest(model);
      }
      return model;
    } catch (error) {
      // Neither runtime can be trusted after a failure, so each attempt gets a new worker.
      model.close();
      throw error;
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  private constructor(worker: Worker, onProgress?: ProgressListener) {
    this.worker = worker;
    this.remote = wrap(worker);
    this.worker.addEventListener('message', ({ data }: MessageEvent<WorkerEvent>) => {
      if (data.type === 'token') this.listeners.get(data.call)?.(data.token, data.sample);
      if (data.type === 'progress') onProgress?.(data.progress);
      if (data.type === 'died') this.die(new Fault(data.fault.code, data.fault.message));
    });
    this.worker.addEventListener('error', () => this.die(workerDied()));
    // A worker that is killed raises no event, but it does let go of its locks.
    void this.remote
      .lifeline()
      .then((lock) => navigator.locks.request(lock, () => this.die(workerDied())));
  }

  get alive(): boolean {
    return this.death === null;
  }

  render(messages: Message[], options?: RenderOptions): Promise<string> {
    // Copied, because the caller's objects may be reactive proxies, which cannot be posted.
    const plain = messages.map(({ role, content }) => ({ role, content }));
    return this.settle(this.remote.render(plain, options));
  }

  tokenize(text: string): Promise<number[]> {
    return this.settle(this.remote.tokenize(text));
  }

  generate(
    request: GenerateRequest,
    onToken?: TokenListener,
    signal?: AbortSignal,
  ): Promise<Generation[]> {
    const plain = { ...request, sampling: request.sampling && { ...request.sampling } };
    return this.call((call) => this.remote.generate(call, plain), signal, onToken);
  }

  score(prefix: Prompt, continuation: Prompt, signal?: AbortSignal): Promise<Scored> {
    return this.call((call) => this.remote.score(call, prefix, continuation), signal);
  }

  holdBackground(held: boolean): void {
    void this.remote.holdBackground(held);
  }

  forget(): Promise<void> {
    return this.settle(this.remote.forget());
  }

  close(message = 'The model was unloaded. Try again to load it once more.'): void {
    this.die(new Fault('unloaded', message));
  }

  private async call<T>(
    start: (call: Call) => Promise<T>,
    signal?: AbortSignal,
    onToken?: TokenListener,
  ): Promise<T> {
    const call = ++this.calls;
    const abort = (): void => void this.remote.abort(call);
    if (onToken) this.listeners.set(call, onToken);
    const result = this.settle(start({ id: call, isAborted: signal?.aborted ?? false }));
    signal?.addEventListener('abort', abort);
    try {
      return await result;
    } catch (error) {
      const broken = error instanceof Fault && /engine-died|bad-logits/.test(error.code);
      if (broken) this.die(error);
      throw error;
    } finally {
      signal?.removeEventListener('abort', abort);
      this.listeners.delete(call);
    }
  }

  private settle<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.death) return reject(this.death);
      this.pending.add(reject);
      work.then(resolve, reject).finally(() => this.pending.delete(reject));
    });
  }

  private die(fault: Fault): void {
    if (this.death) return;
    this.death = fault;
    this.worker.terminate();
    for (const reject of this.pending) reject(fault);
  }
}

function startWorker({ id }: ModelSpec): Worker {
  // Vite bundles a worker only where its address is written out like this.
  return isMlcBuild(id)
    ? new Worker(new URL('../../../../workers/webllm.worker.ts', import.meta.url), {
        type: 'module',
      })
    : new Worker(new URL('../../../../workers/model.worker.ts', import.meta.url), {
        type: 'module',
      });
}

function workerDied(): Fault {
  return new Fault(
    'engine-died',
    'The model stopped running, often for lack of memory. Try again, or choose a smaller model.',
  );
}
