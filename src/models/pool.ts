import type { LanguageModel } from '../reflection/model.ts';
import { specKey, type ModelSpec } from './spec.ts';
import { WorkerModel, type LoadOptions } from './worker-model.ts';

/** The page's loaded models, one worker each. Asking twice for one model loads it once. */
export class ModelPool {
  private readonly loads = new Map<string, Promise<WorkerModel>>();
  private backgroundHeld = false;

  /**
   * Downloads and converts what the device lacks, and replaces a worker that has died. A caller
   * that joins a load in progress shares its fate, and hears no progress.
   */
  async acquire(spec: ModelSpec, options: LoadOptions = {}): Promise<LanguageModel> {
    const key = specKey(spec);
    const load = this.loads.get(key) ?? WorkerModel.load({ ...spec }, options);
    this.loads.set(key, load);
    const forget = (): void => {
      if (this.loads.get(key) === load) this.loads.delete(key);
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
    for (const [key, load] of this.loads) {
      if (wanted.has(key)) continue;
      this.loads.delete(key);
      load.then(
        (model) => model.close(),
        () => {},
      );
    }
  }
}
