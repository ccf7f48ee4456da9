import { describeTile, PLAIN_TILES, type Tuning } from '../backends/webgpu/tiles.ts';
import { breaksEngine, Fault } from '../fault.ts';
import type { GpuProfile, Model } from '../model.ts';
import type { LoadOptions, ProgressListener } from '../spec.ts';
import { selfTest } from './self-test.ts';

/** Keeps the tuning of one model, for as long as the GPU and its driver stay the same. */
export interface TuningStore {
  read(): Tuning | undefined;
  write(tuning: Tuning): void;
}

/** Starts the model once. A model that fails is not used again. */
type Attempt<M> = (saved: Tuning | undefined, options: LoadOptions) => Promise<M>;

/** Loads a model on a GPU and tests it. If the tuned kernels fail, it starts again on the plain ones. */
export async function loadOnGpu<M extends Model>(
  attempt: Attempt<M>,
  store: TuningStore,
  options: LoadOptions,
): Promise<M> {
  // Timing them counts too, since a GPU that one of them has stopped fails only in the test.
  let usesTunedKernels = false;
  const onProgress: ProgressListener = (progress) => {
    usesTunedKernels ||= progress.phase === 'tuning';
    options.onProgress?.(progress);
  };

  async function loadAndTest(saved?: Tuning): Promise<M> {
    let isInUse = false;
    usesTunedKernels = false;
    const onEnd = (fault: Fault): void => {
      if (!isInUse) return;
      if (usesTunedKernels && fault.code === 'bad-logits') store.write(plainAfter(fault));
      options.onEnd?.(fault);
    };
    const model = await attempt(saved, { ...options, onProgress, onEnd });
    const tuning = model.gpu?.tuning;
    usesTunedKernels ||= tuning !== undefined && !tuning.failure;
    try {
      if (!options.skipsTest) {
        onProgress({ phase: 'testing', done: 0, total: 0 });
        await selfTest(model);
      }
    } catch (error) {
      await model.dispose();
      throw error;
    }
    isInUse = true;
    if (tuning) store.write(tuning);
    if (tuning?.failure) options.onNotice?.(describeFallback(tuning.failure));
    return model;
  }

  try {
    return await loadAndTest(store.read()).catch((error: unknown) => {
      if (!breaksEngine(error) || !usesTunedKernels) throw error;
      return loadAndTest(plainAfter(error));
    });
  } catch (error) {
    if (error instanceof Fault) options.onEnd?.(error);
    throw error;
  }
}

export function describeFallback(failure: string): string {
  return `The fastest kernels failed on this GPU, so plain ones run instead, which may be slower. ${failure}`;
}

export function describeKernels({ tuning }: GpuProfile): string {
  if (!tuning) return 'The kernels were not tuned.';
  const { tiles, failure } = tuning;
  if (failure) return describeFallback(failure);
  return `Tiles for writing: ${describeTile(tiles.matvec)}. For reading: ${describeTile(tiles.matmul)}.`;
}

function plainAfter({ code }: Fault): Tuning {
  const failure = code === 'bad-logits' ? 'They computed wrong results.' : 'They stopped the GPU.';
  return { tiles: PLAIN_TILES, failure };
}
