import { Fault } from '../../reflection/fault.ts';
import type { LanguageModel, ModelInfo } from '../../reflection/model.ts';
import type { SqlSandbox } from '../sql.ts';
import {
  resultKey,
  type Experiment,
  type FinishedItem,
  type ItemResult,
  type ModelChoice,
} from './experiment.ts';
import { openLedgers } from './ledger.ts';
import { runItem, type Bench } from './run-item.ts';

export interface RunProgress {
  /** Counted in items times models. */
  done: number;
  total: number;
  /** Null until there is something to go by. */
  msLeft: number | null;
}

export interface RunRequest {
  experiment: Experiment;
  /** What earlier runs of this experiment saved. Those items are not run again. */
  finished: ItemResult[];
  /** Called for one model after another. The same object twice means a model reviews itself. */
  loadModels(
    generator: ModelChoice,
    critic: ModelChoice | null,
  ): Promise<{ generator: LanguageModel; critic: LanguageModel }>;
  sql: SqlSandbox;
  /** Must store the item whole or not at all. An item counts once this resolves. */
  save(item: FinishedItem): Promise<void>;
  onProgress?(progress: RunProgress): void;
  /** Pauses: items in flight are dropped, and run again on resuming. */
  signal?: AbortSignal;
}

/** Runs what is left of an experiment. It settles only when nothing more will be saved. */
export async function runExperiment(request: RunRequest): Promise<'finished' | 'paused'> {
  const { experiment, finished, sql } = request;
  const saved = new Set(finished.map(resultKey));
  const total = experiment.models.length * experiment.items.length;
  const halt = new AbortController();
  const signal = AbortSignal.any([halt.signal, ...(request.signal ? [request.signal] : [])]);
  request.onProgress?.({ done: saved.size, total, msLeft: null });

  for (const [model, choice] of experiment.models.entries()) {
    const queue = experiment.items.flatMap(({ id }, at) =>
      saved.has(resultKey({ model, itemId: id })) ? [] : [at],
    );
    if (queue.length === 0 || signal.aborted) continue;
    const models = await request.loadModels(choice, experiment.critic);
    const earlier = finished.filter((result) => result.model === model);
    checkSameWeights(earlier.at(0)?.generator, models.generator.info);
    checkSameWeights(finished.find(({ critic }) => critic)?.critic, models.critic.info);

    const ledgers = openLedgers(experiment, earlier, signal);
    // An item that waits for its block holds no row of the batch, so others run in its place.
    const waiting = Math.max(0, ...[...ledgers.values()].map((ledger) => ledger.widestBlock));
    const lanes = Math.min(queue.length, models.generator.info.batchSize + waiting);
    const timeLeft = pace(lanes);
    await inLanes(queue, lanes, halt, async (at) => {
      if (signal.aborted) return;
      // A signal for each item, since Node warns of a leak when a whole batch listens to one.
      const bench: Bench = {
        experiment,
        model,
        ...models,
        ledgers,
        sql,
        signal: AbortSignal.any([signal]),
      };
      const done = await runItem(bench, at);
      if (!done) return;
      await request.save(done);
      saved.add(resultKey(done.result));
      request.onProgress?.({ done: saved.size, total, msLeft: timeLeft(total - saved.size) });
    });
  }
  return saved.size < total ? 'paused' : 'finished';
}

/** Keeps `lanes` items in flight, so that the engine's batch stays full. The first fault halts all. */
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
  if (before.weightsChecksum === now.weightsChecksum && before.precision === now.precision) return;
  throw new Fault(
    'bad-input',
    `The weights of ${now.id} are not those that this experiment began with. Start a new experiment.`,
  );
}
