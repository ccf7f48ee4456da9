import { badInput } from '../../engine/fault.ts';
import type { LanguageModel, ModelInfo } from '../../engine/model.ts';
import { withFixedDates } from './model-wrappers.ts';
import {
  resultKey,
  type Finished,
  type ModelChoice,
  type RunEnding,
  type RunPlan,
  type RunResult,
} from './run.ts';

export interface RunProgress {
  /** Both counts are items times models. */
  done: number;
  total: number;
  /** Null until enough items have finished for an estimate. */
  msLeft: number | null;
}

export type LoadedModels = Record<'generator' | 'critic', LanguageModel>;

export interface QueueRequest<Item> {
  /** The results saved so far. Their items do not run again. */
  finished: RunResult[];
  /** Called once for each model. If both results are the same object, the model reviews itself. */
  loadModels(generator: ModelChoice, critic: ModelChoice | null): Promise<LoadedModels>;
  /** Must store the item atomically. The item counts as done once this resolves. */
  save(item: Item): Promise<void>;
  onProgress?(progress: RunProgress): void;
  /** Pauses the run. Items in flight are dropped, and run again on resuming. */
  signal?: AbortSignal;
}

/** What the caller of an experiment or a probe provides. */
export interface RunRequest<Result extends RunResult> extends QueueRequest<Finished<Result>> {
  finished: Result[];
}

/** Runs items on one loaded model. */
interface ItemRunner<Item> {
  /** How many items to keep in flight, so that the engine's batch stays full. */
  lanes: number;
  /** Runs the item at this index. After a pause it may return null or throw. */
  run(at: number, signal: AbortSignal): Promise<Item | null>;
}

/** Runs each model in turn on the items that it has not finished. */
export async function runQueue<Item extends { result: RunResult }>(
  plan: Pick<RunPlan, 'models' | 'critic' | 'items'>,
  request: QueueRequest<Item>,
  createRunner: (model: number, loaded: LoadedModels, signal: AbortSignal) => ItemRunner<Item>,
): Promise<RunEnding> {
  const { finished } = request;
  const saved = new Set(finished.map(resultKey));
  const total = plan.models.length * plan.items.length;
  const halt = new AbortController();
  const signal = AbortSignal.any([halt.signal, ...(request.signal ? [request.signal] : [])]);
  request.onProgress?.({ done: saved.size, total, msLeft: null });

  for (const [model, choice] of plan.models.entries()) {
    const queue = plan.items.flatMap(({ id }, at) =>
      saved.has(resultKey({ model, itemId: id })) ? [] : [at],
    );
    if (queue.length === 0 || signal.aborted) continue;
    const loaded = withFixedDates(await request.loadModels(choice, plan.critic));
    checkSameWeights(
      finished.find((result) => result.model === model)?.generator,
      loaded.generator.info,
    );
    checkSameWeights(finished.find(({ critic }) => critic)?.critic, loaded.critic.info);

    const runner = createRunner(model, loaded, signal);
    const lanes = Math.min(queue.length, runner.lanes);
    const timeLeft = timeLeftEstimator(lanes);
    await inLanes(queue, lanes, halt, async (at) => {
      if (signal.aborted) return;
      // Each item gets its own signal, because Node warns of a leak when a batch listens to one.
      const done = await runner.run(at, AbortSignal.any([signal])).catch((error: unknown) => {
        if (signal.aborted) return null;
        throw error;
      });
      if (!done) return;
      await request.save(done);
      saved.add(resultKey(done.result));
      request.onProgress?.({ done: saved.size, total, msLeft: timeLeft(total - saved.size) });
    });
  }
  return saved.size < total ? 'paused' : 'finished';
}

/** Keeps `lanes` items in flight. The first error halts them all. */
async function inLanes(
  items: number[],
  lanes: number,
  halt: AbortController,
  work: (item: number) => Promise<void>,
): Promise<void> {
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < items.length && !halt.signal.aborted) await work(items[next++]);
  };
  const running = Array.from({ length: lanes }, () => lane().catch((error) => halt.abort(error)));
  await Promise.all(running);
  halt.signal.throwIfAborted();
}

/** Call the estimator once for each finished item. Items in flight count as half done. */
function timeLeftEstimator(lanes: number): (remaining: number) => number | null {
  const began = performance.now();
  let count = 0;
  return (remaining) => {
    count++;
    if (count < lanes / 2) return null;
    const partlyDone = Math.min(lanes - 1, remaining) / 2;
    return ((performance.now() - began) / (count + partlyDone)) * (remaining - partlyDone);
  };
}

function checkSameWeights(before: ModelInfo | null | undefined, now: ModelInfo): void {
  if (!before) return;
  // A server gives no checksum, so only the name of its model can show a change.
  const isSame = now.server ? before.id === now.id : before.weightsChecksum === now.weightsChecksum;
  if (isSame && before.precision === now.precision) return;
  throw badInput(
    `The weights of ${now.id} are not those that this run began with. Start a new one.`,
  );
}
