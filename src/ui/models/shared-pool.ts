import { Fault } from '../../engine/fault.ts';
import { displayName } from '../../engine/hosts/browser/catalogue.ts';
import { ModelPool } from '../../engine/hosts/browser/pool.ts';
import type { LoadOptions } from '../../engine/hosts/browser/worker-model.ts';
import type { LoadedModel } from '../../engine/model.ts';
import type { LoadProgress, ModelSpec } from '../../engine/spec.ts';
import type { Route } from '../../store/models/fit.ts';
import { preferences } from '../preferences.svelte.ts';
import { library, nonsense } from './device.svelte.ts';

/** Keeps to the person's choice of the CPU, and notes what computes nonsense, whoever asks. */
class PagePool extends ModelPool {
  /** Strategies tell by identity whether the critic is the generator, so a model has one wrapper. */
  private readonly watched = new WeakMap<LoadedModel, LoadedModel>();

  override async acquire(spec: ModelSpec, options: LoadOptions = {}): Promise<LoadedModel> {
    if (spec.device === 'webgpu' && !preferences.current.useGpu) {
      throw new Fault(
        'unsupported-model',
        `${displayName(spec.id)} was set up for the GPU, and you have chosen the CPU. Choose a model for the CPU, or switch back on the Models screen.`,
      );
    }
    let hasLoaded = false;
    const onProgress = (progress: LoadProgress): void => {
      hasLoaded = true;
      options.onProgress?.(progress);
    };
    const skipsTest = nonsense.isWaived(spec);
    const model = await noting(
      spec,
      super.acquire(spec, { ...options, onProgress, skipsTest }),
    ).finally(() => {
      if (hasLoaded) void library.refresh();
    });
    const wrapper = this.watched.get(model) ?? watch(model);
    // The pool asks itself again for a model that has died, and so may hand back a wrapper.
    this.watched.set(model, wrapper).set(wrapper, wrapper);
    return wrapper;
  }
}

/** The one pool of this page. Hold a model for as long as you use it. */
export const pool = new PagePool();

const holds = new Set<ModelSpec[]>();

/** Keeps these models in memory until the function that this returns is called. */
export function hold(...specs: ModelSpec[]): () => void {
  holds.add(specs);
  return () => {
    holds.delete(specs);
    pool.keepOnly([...holds].flat());
  };
}

function watch(model: LoadedModel): LoadedModel {
  return {
    info: model.info,
    forget: () => model.forget(),
    holdBackground: (held) => model.holdBackground(held),
    render: (...given) => model.render(...given),
    tokenize: (text) => model.tokenize(text),
    generate: (...given) => noting(model.info, model.generate(...given)),
    score: (...given) => noting(model.info, model.score(...given)),
  };
}

function noting<T>(route: Route, work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) => {
    if (error instanceof Fault && error.code === 'bad-logits') nonsense.note(route);
    throw error;
  });
}
