import { wrap, type Remote } from 'comlink';
import { Fault } from '../engine/fault.ts';
import { transferFaults } from './fault-transfer.ts';
import { findHub } from './hub-address.ts';
import type { ModelSpec } from '../engine/spec.ts';

export interface StockWorkerApi {
  /** Resolves with the library's version. */
  load(spec: ModelSpec, hubUrl: string): Promise<string>;
  /** `output` is the ids. The time runs from the first token to the last. */
  write(ids: number[], tokens: number): Promise<{ msPerToken: number; output: string }>;
}

transferFaults();

/** Stock Transformers.js on a model's own files, in a worker of its own: the baseline for speed. */
export class StockModel {
  name = 'Transformers.js';
  readonly hasOurWeights = true;
  private readonly remote: Remote<StockWorkerApi>;
  private readonly ended: Promise<never>;

  /** It holds its memory until `signal` aborts. */
  static async load(spec: ModelSpec, signal: AbortSignal): Promise<StockModel> {
    signal.throwIfAborted();
    const model = new StockModel(signal);
    const loading = findHub().then((hubUrl) => model.remote.load({ ...spec }, hubUrl));
    model.name += ` ${await Promise.race([loading, model.ended])}`;
    return model;
  }

  private constructor(signal: AbortSignal) {
    const worker = new Worker(new URL('../../workers/stock.worker.ts', import.meta.url), {
      type: 'module',
    });
    this.remote = wrap(worker);
    this.ended = new Promise((_, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason));
      worker.addEventListener('error', () => {
        const cause = 'Transformers.js stopped running, often for lack of memory.';
        reject(new Fault('engine-died', `${cause} Measure a smaller model.`));
      });
    });
    this.ended.catch(() => worker.terminate());
  }

  write({ ids }: { ids: number[] }, tokens: number): ReturnType<StockWorkerApi['write']> {
    return Promise.race([this.remote.write(ids, tokens), this.ended]);
  }
}
