import { Fault } from '../../fault.ts';
import { loadModel } from '../../load-model.ts';
import type { LoadedModel, Model } from '../../model.ts';
import { specKey, type LoadOptions, type LoadProgress, type ModelSpec } from '../../spec.ts';
import { TabLease } from './tab-lease.ts';

export interface AcquireOptions {
  /** Ends the wait, and releases what the owner holds. */
  signal?: AbortSignal;
  onProgress?: (progress: LoadProgress, spec: ModelSpec) => void;
}

/** A model that is loading or loaded. */
interface Entry {
  loading: Promise<Model>;
  model?: Model;
  dropped: AbortController;
  listeners: Set<(progress: LoadProgress) => void>;
}

// Changing models empties the pool for a moment, which must not hand the device to another tab.
const KEEP_LEASE_MS = 500;
const TAKEN_OVER = 'Another tab took over the models. Go on there, or try again here.';

/**
 * The page's loaded models. A model is loaded once, however many owners want it, and is unloaded
 * when the last of them lets go. Only one tab's pool has any models at a time.
 */
export class ModelPool {
  readonly lease = new TabLease();
  private readonly entries = new Map<string, Entry>();
  /** The keys of the models that each owner holds. */
  private readonly holds = new Map<object, string[]>();
  private releasingLease?: ReturnType<typeof setTimeout>;
  private isBackgroundHeld = false;

  /**
   * Loads models one after another, and keeps them for `owner` in place of those that it held
   * before. Those go first, since many devices have no room for both. It waits for any other tab to
   * let go, and replaces a worker that has died.
   */
  async acquire(
    owner: object,
    specs: ModelSpec[],
    options: AcquireOptions = {},
  ): Promise<LoadedModel[]> {
    const hold = specs.map(specKey);
    this.holds.set(owner, hold);
    this.dropUnheld();
    const isCurrent = (): boolean => this.holds.get(owner) === hold;
    const models: LoadedModel[] = [];
    while (models.length < specs.length) {
      if (options.signal?.aborted && isCurrent()) this.release(owner);
      if (!isCurrent()) throw new Fault('cancelled', 'Loading was cancelled.');
      const model = await this.waitFor(specs[models.length], options);
      if (model) models.push(model);
    }
    return models;
  }

  /** Keeps models that are loaded already, until the function that this returns is called. */
  retain(specs: ModelSpec[]): () => void {
    this.holds.set(specs, specs.map(specKey));
    return () => this.release(specs);
  }

  release(owner: object): void {
    this.holds.delete(owner);
    this.dropUnheld();
  }

  /** Frees a model that is still held, so that the next `acquire` reads its files again. */
  unload(spec: ModelSpec): void {
    this.drop(specKey(spec));
  }

  /** Makes background requests wait, on every model, so that chat has the whole device. */
  holdBackground(held: boolean): void {
    this.isBackgroundHeld = held;
    for (const { model } of this.entries.values()) model?.holdBackground(held);
  }

  protected load(spec: ModelSpec, options: LoadOptions): Promise<Model> {
    return loadModel(spec, options);
  }

  /** Null if the wait was aborted, or the load was dropped. */
  private async waitFor(
    spec: ModelSpec,
    { signal, onProgress }: AcquireOptions,
  ): Promise<Model | null> {
    const entry = this.entries.get(specKey(spec)) ?? this.add({ ...spec });
    const interrupted = AbortSignal.any([entry.dropped.signal, ...(signal ? [signal] : [])]);
    const listener = (progress: LoadProgress): void => onProgress?.(progress, spec);
    entry.listeners.add(listener);
    try {
      return await new Promise((resolve, reject) => {
        interrupted.addEventListener('abort', () => resolve(null));
        entry.loading.then(resolve, reject);
      });
    } finally {
      entry.listeners.delete(listener);
    }
  }

  private add(spec: ModelSpec): Entry {
    const entry = { dropped: new AbortController(), listeners: new Set() } as Entry;
    this.entries.set(specKey(spec), entry);
    entry.loading = this.loadUnderLease(spec, entry);
    return entry;
  }

  private async loadUnderLease(spec: ModelSpec, entry: Entry): Promise<Model> {
    const { signal } = entry.dropped;
    const onProgress = (progress: LoadProgress): void =>
      entry.listeners.forEach((listener) => listener(progress));
    const forget = (): void => {
      if (this.entries.get(specKey(spec)) !== entry) return;
      this.entries.delete(specKey(spec));
      this.releaseLeaseIfEmpty();
    };
    try {
      let hasWaited = false;
      const lost = await this.lease.obtain(signal, () => {
        hasWaited = true;
        onProgress({ phase: 'waiting', done: 0, total: 0 });
      });
      if (hasWaited) onProgress({ phase: 'checking', done: 0, total: 0 });
      // The tab that takes over resumes the download where this one left it.
      lost.addEventListener('abort', () => this.drop(specKey(spec), TAKEN_OVER), { signal });
      const model = await this.load(spec, { signal, onProgress, onEnd: forget });
      if (signal.aborted) await model.dispose();
      model.holdBackground(this.isBackgroundHeld);
      return (entry.model = model);
    } catch (error) {
      forget();
      throw error;
    }
  }

  private dropUnheld(): void {
    const held = new Set([...this.holds.values()].flat());
    for (const key of this.entries.keys()) if (!held.has(key)) this.drop(key);
  }

  private drop(key: string, reason?: string): void {
    const entry = this.entries.get(key);
    this.entries.delete(key);
    entry?.dropped.abort();
    void entry?.model?.dispose(reason);
    this.releaseLeaseIfEmpty();
  }

  private releaseLeaseIfEmpty(): void {
    clearTimeout(this.releasingLease);
    this.releasingLease = setTimeout(() => {
      if (this.entries.size === 0) this.lease.release();
    }, KEEP_LEASE_MS);
  }
}
