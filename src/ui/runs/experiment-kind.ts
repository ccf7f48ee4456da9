import { displayName } from '../../engine/catalogue.ts';
import type { Experiment, ItemResult } from '../../lab/experiments/experiment.ts';
import type { Summary } from '../../lab/experiments/summary.ts';
import { createSqlSandbox } from '../../reflection/tools/sql-sandbox.ts';
import { experimentStore } from '../../store/runs/runs.ts';
import type { RunKind } from './kind.ts';
import { startExperimentsWorker } from '../../lab/experiments/worker.ts';

/** A snapshot of an experiment, so that every figure agrees with the items behind it. */
export interface ExperimentSnapshot {
  experiment: Experiment;
  results: ItemResult[];
  summary: Summary;
}

let worker: ReturnType<typeof startExperimentsWorker> | undefined;

export async function loadSnapshot(experiment: Experiment): Promise<ExperimentSnapshot> {
  const results = await experimentStore.loadResults(experiment.id);
  const done = new Set(results.map(({ itemId }) => itemId));
  // Copying to the worker blocks the page, so it is sent only what the summary needs.
  const needed = {
    ...experiment,
    items: experiment.items.filter(({ id }) => done.has(id)),
    databases: [],
  };
  worker ??= startExperimentsWorker();
  const summary = await worker.api.summarise(needed, results);
  await experimentStore.saveVerdict(experiment.id, results.length, summary.verdict.sentence);
  return { experiment, results, summary };
}

export const kind: RunKind<Experiment, ItemResult, ExperimentSnapshot> = {
  screen: 'experiments',
  command: 'run',
  armNoun: 'arm',
  store: experimentStore,
  nameModel: ({ id }) => displayName(id),
  loadSnapshot,

  async run(experiment, request) {
    const { runExperiment } = await import('../../lab/experiments/runner.ts');
    const sql = createSqlSandbox();
    return runExperiment({ ...request, experiment, sql }).finally(() => sql.close());
  },

  loadFolderFormat: async () => (await import('../../lab/experiments/folder.ts')).EXPERIMENT_FOLDER,
};
