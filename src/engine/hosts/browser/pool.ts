import { TabLease } from './tab-lease.ts';
import type { LoadedModel } from '../../model.ts';
import { specKey, type ModelSpec } from '../../spec.ts';
import { WorkerModel, type LoadOptions } from './host.ts';

// Changing models empties the pool for a moment, which must not hand the device to another tab.
const KEEP_LEASE_MS = 500;
const TAKEN_OVER = 'Another tab took over the models. Go on there, or try again here.';

/**
 * The page's loaded models, one worker each. Asking twice for one model loads it once, and only one
 * tab's pool holds any at a time.
 */
export class ModelPool {
  readonly lease = new TabLease();
  private readonly loads = new Map<string, Promise<WorkerModel>>();
  private unfinishedLoads = 0;
  private releasing?: ReturnType<typeof setTimeout>;
  private backgroundHeld = false;

  /**
   * Waits for any other tab to let go, downloads what the device lacks, and replaces a
   * worker that has died. A caller that joins a load in progress shares its fate, and hears no progress.
   */
  async acquire(spec: ModelSpec, options: LoadOptions = {}): Promise<LoadedModel> {
    const key = specKey(spec);
    const load = this.loads.get(key) ?? this.load({ ...spec }, options);
    this.loads.set(key, load);
    const forget = (): void => {
      if (this.loads.get(key) === load) this.drop(key);
    };
    const model = await load.catch((error: unknown) => {
      forget();
      throw error;
    });
    model.holdBackground(this.backgroundHeld);
    if (model.alive) return model;
    forget();
    return this.acquire(spec, options);
  }

  /** Makes background requests wait, on every model, so that chat has the whole device. */
  holdBackground(held: boolean): void {
    this.backgroundHeld = held;
    for (const load of this.loads.values()) {
      load.then(
        (model) => model.holdBackground(held),
        () => {},
      );
    }
  }

  /** Frees the memory of every model but these. */
  keepOnly(specs: ModelSpec[]): void {
    const wanted = new Set(specs.map(specKey));
    for (const key of this.loads.keys()) if (!wanted.has(key)) this.drop(key);
  }

  /** Frees one model's memory, so that its next load reads its files again. */
  unload(spec: ModelSpec): void {
    this.drop(specKey(spec));
  }

  private drop(key: string): void {
    this.loads.get(key)?.then(
      (model) => model.close(),
      () => {},
    );
    this.loads.delete(key);
    this.releaseIfEmpty();
  }

  private async load(spec: ModelSpec, options: LoadOptions): Promise<WorkerModel> {
    this.unfinishedLoads++;
    try {
      for (;;) {
        const model = await this.loadUnderLease(spec, options);
        if (model) return model;
      }
    } finally {
      this.unfinishedLoads--;
      this.releaseIfEmpty();
    }
  }

  /** Null if another tab took over meanwhile. That tab resumes the download where this one left it. */
  private async loadUnderLease(spec: ModelSpec, options: LoadOptions): Promise<WorkerModel | null> {
    const { signal, onProgress } = options;
    let hasWaited = false;
    const lost = await this.lease.obtain(signal, () => {
      hasWaited = true;
      onProgress?.({ phase: 'waiting', done: 0, total: 0 });
    });
    if (hasWaited) onProgress?.({ phase: 'checking', done: 0, total: 0 });
    try {
      const either = AbortSignal.any(signal ? [lost, signal] : [lost]);
      const model = await WorkerModel.load(spec, { ...options, signal: either });
      lost.addEventListener('abort', () => {
        // Once it has been closed, a newer load may be using its place.
        if (model.alive) this.drop(specKey(spec));
        model.close(TAKEN_OVER);
      });
      return model;
    } catch (error) {
      if (lost.aborted) return null;
      throw error;
    }
  }

  private releaseIfEmpty(): void {
    clearTimeout(this.releasing);
    this.releasing = setTimeout(() => {
      if (this.loads.size === 0 && this.unfinishedLoads === 0) this.lease.release();
    }, KEEP_LEASE_MS);
  }
}
