import { checkResumable } from '../runs/run.ts';
import { runQueue, type QueueRequest } from '../runs/queue.ts';
import type { SqlSandbox } from '../../reflection/tools/sql.ts';
import type { Experiment, FinishedItem, ItemResult } from './experiment.ts';
import { openLedgers } from './budget.ts';
import { runItem } from './run-item.ts';

export interface RunRequest extends QueueRequest<FinishedItem> {
  experiment: Experiment;
  finished: ItemResult[];
  sql: SqlSandbox;
}

/** Runs what is left of an experiment. It settles only when nothing more will be saved. */
export async function runExperiment(request: RunRequest): Promise<'finished' | 'paused'> {
  const { experiment, finished, sql } = request;
  checkResumable(experiment, finished);
  return runQueue(experiment, request, (model, loaded, halted) => {
    const earlier = finished.filter((result) => result.model === model);
    const ledgers = openLedgers(experiment, earlier, halted);
    // An item that waits for its block holds no row of the batch, so others run in its place.
    const waiting = Math.max(0, ...[...ledgers.values()].map((ledger) => ledger.widestBlock));
    return {
      lanes: loaded.generator.info.batchSize + waiting,
      run: (at, signal) => runItem({ experiment, model, ...loaded, ledgers, sql, signal }, at),
    };
  });
}
