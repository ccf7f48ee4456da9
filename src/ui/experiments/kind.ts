import type { Experiment, ItemResult } from '../../lab/experiments/experiment.ts';
import { displayName } from '../../engine/hosts/browser/catalogue.ts';
import { experimentStore } from '../../store/runs/runs.ts';
import { loadFindings, type Findings } from './results/findings.ts';
import type { RunKind } from './run/kind.ts';
import { createSqlSandbox } from './sql-sandbox.ts';

export const kind: RunKind<Experiment, ItemResult, Findings> = {
  screen: 'experiments',
  command: 'run',
  armNoun: 'arm',
  store: experimentStore,
  nameModel: ({ id }) => displayName(id),
  loadFindings,

  async run(experiment, request) {
    const { runExperiment } = await import('../../lab/experiments/runner.ts');
    const sql = createSqlSandbox();
    return runExperiment({ ...request, experiment, sql }).finally(() => sql.close());
  },

  async loadFolderFormat() {
    const { EXPERIMENT_FILE, itemParser, parseExperiment } =
      await import('../../lab/runs/folder/run-folder.ts');
    return { planFile: EXPERIMENT_FILE, parsePlan: parseExperiment, itemParser };
  },
};
