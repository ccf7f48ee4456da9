import { MAX_AHEAD, type Backend, type BackendPlan } from '../backend.ts';
import { isSoftware } from './adapter.ts';
import { Gpu } from './device.ts';
import { LookAhead } from './look-ahead.ts';
import { Passes } from './passes.ts';
import { MAX_UNTILED_ROWS } from './steps.ts';
import { areOffered, PLAIN_TILES, type Tiles, type Tuning } from './tiles.ts';
import { tune } from './tuner.ts';

// A fast laptop reads this much in about the time that a record takes to reach the CPU. Passes that
// are queued past a reply's end are wasted, so no more are queued than that.
const QUEUED_BYTES = 1.5e9;

/** Runs a graph in WGSL, with tiles that are timed now unless `saved` has them. docs/gpu.md has the design. */
export async function createGpuBackend(
  device: GPUDevice,
  plan: BackendPlan,
  saved?: Tuning,
): Promise<Backend> {
  let tuning = saved && areOffered(saved.tiles, device, plan.isExact) ? saved : undefined;
  const passes = await loadPasses(new Gpu(device), plan, tuning?.tiles);
  if (!tuning && !isSoftware(device.adapterInfo)) {
    plan.onTuning?.();
    tuning = await tune(passes);
  }
  const backend = backendOver(passes, tuning?.tiles ?? PLAIN_TILES);
  return { ...backend, gpu: { tuning, weightBytes: passes.weightBytes } };
}

/** Reads the weights. The shaders of any `tiles` compile meanwhile. */
export async function loadPasses(gpu: Gpu, plan: BackendPlan, tiles?: Tiles): Promise<Passes> {
  try {
    const passes = await gpu.checked(() => new Passes(gpu, plan));
    const lengths = tiles ? [1, MAX_UNTILED_ROWS + 1, 2, 4, 8] : [];
    // A shader that fails is reported by the first pass that needs it.
    const compiling = Promise.allSettled(
      lengths.map((tokens) =>
        passes.stepsFor({ tokens, draws: Math.min(tokens, 8), bundles: 0, context: 0 }, tiles!),
      ),
    );
    // Both must end before a failure frees their buffers.
    await passes.load().finally(() => compiling);
    return passes;
  } catch (error) {
    gpu.dispose();
    throw error;
  }
}

export function backendOver(passes: Passes, tiles: Tiles): Backend {
  const queue = new LookAhead((rows) => passes.submit(rows, tiles));
  return {
    maxDraws: passes.maxDraws,
    ahead: Math.min(MAX_AHEAD, Math.ceil(QUEUED_BYTES / passes.weightBytes)),
    run: (rows) => queue.run(rows),
    reserve: (count) => passes.cache.reserve(count),
    copyPage: (from, to) => passes.cache.copy(from, to),
    dispose: () => passes.gpu.dispose(),
  };
}
