import type { SqlSandbox } from '../../reflection/tools/sql.ts';
import { runQueue, type RunRequest } from '../runs/queue.ts';
import { checkResumable, type RunEnding } from '../runs/run.ts';
import { openLedgers } from './budget.ts';
import type { Experiment, ItemResult } from './experiment.ts';
import { runItem } from './run-item.ts';

interface ExperimentRun extends RunRequest<ItemResult> {
  experiment: Experiment;
  sql: SqlSandbox;
}

/** Runs the unfinished items of an experiment. It settles only when nothing more will be saved. */
export async function runExperiment(request: ExperimentRun): Promise<RunEnding> {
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
