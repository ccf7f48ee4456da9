import { displayName } from '../../engine/catalogue.ts';
import { isServerReference } from '../../engine/external/openai/reference.ts';
import { Fault } from '../../engine/fault.ts';
import { ModelPool, type AcquireOptions } from '../../engine/hosts/browser/pool.ts';
import type { LoadedModel, Model } from '../../engine/model.ts';
import type { LoadOptions, ModelSpec } from '../../engine/spec.ts';
import { onLoopback } from '../../store/models/servers.ts';
import { preferences } from '../preferences.svelte.ts';
import { library, nonsense } from './device.svelte.ts';

/** Keeps to the person's choice of the CPU, and notes what computes nonsense, whoever asks. */
class PagePool extends ModelPool {
  override async acquire(
    owner: object,
    specs: ModelSpec[],
    options?: AcquireOptions,
  ): Promise<LoadedModel[]> {
    const refused = specs.find(({ device }) => device === 'webgpu' && !preferences.current.useGpu);
    if (!refused) return super.acquire(owner, specs, options);
    this.release(owner);
    throw new Fault(
      'unsupported-model',
      `${displayName(refused.id)} was set up for the GPU, and you have chosen the CPU. Choose a model for the CPU, or switch back on the Models screen.`,
    );
  }

  protected override async load(spec: ModelSpec, options: LoadOptions): Promise<Model> {
    // The id decides, since a spec may come from an imported file.
    if (isServerReference(spec.id)) {
      return onLoopback(spec.id, location.origin, () => super.load(spec, options));
    }
    let model: Model | undefined;
    const onEnd = (fault: Fault): void => {
      if (fault.code === 'bad-logits') nonsense.note(model?.info ?? spec);
      options.onEnd?.(fault);
    };
    try {
      const skipsTest = nonsense.isWaived(spec);
      return (model = await super.load(spec, { ...options, onEnd, skipsTest }));
    } finally {
      void library.refresh();
    }
  }
}

/** The one pool of this page. */
export const pool = new PagePool();
