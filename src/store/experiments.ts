import type { Experiment, ItemResult } from '../lab/experiments/experiment.ts';
import { RunStore } from './runs.ts';

export interface ResultRow extends ItemResult {
  experimentId: string;
}

export const experimentStore = new RunStore<Experiment, ItemResult>({
  noun: 'experiment',
  tables: { rows: 'experiments', plans: 'experimentPlans', results: 'itemResults' },
  owner: 'experimentId',
  countArms: ({ arms }) => arms.length,
});
