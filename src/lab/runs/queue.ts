import { Fault } from '../../engine/fault.ts';
import type { LanguageModel, ModelInfo } from '../../engine/model.ts';
import type { ItemResult } from '../experiments/experiment.ts';
import { resultKey, type ModelChoice } from './run.ts';

// Strategies tell by identity whether the critic is the generator, so a model has one wrapper.
const wrappers = new WeakMap<LanguageModel, LanguageModel>();

function withFixedDate(model: LanguageModel): LanguageModel {
  const wrapper = wrappers.get(model) ?? {
    info: model.info,
    render: (messages, options) => model.render(messages, { ...options, fixedDate: true }),
    tokenize: (text) => model.tokenize(text),
    generate: (...given) => model.generate(...given),
    score: (...given) => model.score(...given),
  };
  wrappers.set(model, wrapper);
  return wrapper;
}

/** Some chat templates print today's date, and a measurement must not depend on its day. */
export function withFixedDates<
  T extends { generator: LanguageModel; critic?: LanguageModel | null },
>(models: T): T {
  const { generator, critic } = models;
  return {
    ...models,
    generator: withFixedDate(generator),
    critic: critic && withFixedDate(critic),
  };
}

export interface RunProgress {
  /** Counted in items times models. */
  done: number;
  total: number;
  /** Null until there is something to go by. */
  msLeft: number | null;
}

export type LoadedModels = Record<'generator' | 'critic', LanguageModel>;

type Saved = Pick<ItemResult, 'model' | 'itemId' | 'generator' | 'critic'>;

export interface QueueRequest<Finished> {
  /** What earlier runs saved. Those items are not run again. */
  finished: Saved[];
  /** Called for one model after another. The same object twice means a model reviews itself. */
  loadModels(generator: ModelChoice, critic: ModelChoice | null): Promise<LoadedModels>;
  /** Must store the item whole or not at all. An item counts once this resolves. */
  save(item: Finished): Promise<void>;
  onProgress?(progress: RunProgress): void;
  /** Pauses: items in flight are dropped, and run again on resuming. */
  signal?: AbortSignal;
}

interface Work {
  models: ModelChoice[];
  critic: ModelChoice | null;
  items: { id: string }[];
}

/** How one loaded model takes its items. */
interface Bench<Finished> {
  /** How many items to keep in flight, so that the engine's batch stays full. */
  lanes: number;
  /** After a pause it may return null or throw. */
  run(at: number, signal: AbortSignal): Promise<Finished | null>;
}

/** Takes each model in turn through the items that it has left. */
export async function runQueue<Finished extends { result: Saved }>(
  work: Work,
  request: QueueRequest<Finished>,
  openBench: (model: number, loaded: LoadedModels, signal: AbortSignal) => Bench<Finished>,
): Promise<'finished' | 'paused'> {
  const { finished } = request;
  const saved = new Set(finished.map(resultKey));
  const total = work.models.length * work.items.length;
  const halt = new AbortController();
  const signal = AbortSignal.any([halt.signal, ...(request.signal ? [request.signal] : [])]);
  request.onProgress?.({ done: saved.size, total, msLeft: null });

  for (const [model, choice] of work.models.entries()) {
    const queue = work.items.flatMap(({ id }, at) =>
      saved.has(resultKey({ model, itemId: id })) ? [] : [at],
    );
    if (queue.length === 0 || signal.aborted) continue;
    const loaded = withFixedDates(await request.loadModels(choice, work.critic));
    checkSameWeights(
      finished.find((result) => result.model === model)?.generator,
      loaded.generator.info,
    );
    checkSameWeights(finished.find(({ critic }) => critic)?.critic, loaded.critic.info);

    const bench = openBench(model, loaded, signal);
    const lanes = Math.min(queue.length, bench.lanes);
    const timeLeft = pace(lanes);
    await inLanes(queue, lanes, halt, async (at) => {
      if (signal.aborted) return;
      // A signal for each item, since Node warns of a leak when a whole batch listens to one.
      const done = await bench.run(at, AbortSignal.any([signal])).catch((error: unknown) => {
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

/** Keeps `lanes` items in flight. The first fault halts all. */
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

/** Call the result once for each finished item. Those still in flight count as half done. */
function pace(lanes: number): (remaining: number) => number | null {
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
  throw new Fault(
    'bad-input',
    `The weights of ${now.id} are not those that this run began with. Start a new one.`,
  );
}
