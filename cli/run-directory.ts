import { isDeepStrictEqual } from 'node:util';
import { EXPERIMENT_FILE, itemParser, parseExperiment } from '../src/lab/runs/folder/run-folder.ts';
import type { Experiment, FinishedItem, ItemResult } from '../src/lab/experiments/experiment.ts';
import { changedField, PlanDirectory } from './plan-directory.ts';

export interface SavedRun {
  experiment: Experiment;
  results: ItemResult[];
}

const MUST_MATCH: [keyof Experiment, string][] = [
  ['source', 'task, level or file'],
  ['scorer', 'scorer'],
  ['seed', 'seed'],
  ['maxTokens', 'token limit'],
  ['models', 'model or precision'],
  ['critic', 'critic'],
  ['arms', 'set of strategies and settings'],
  ['calibrations', 'calibration'],
];

/** A run folder on disk. */
export class RunDirectory extends PlanDirectory<Experiment, FinishedItem> {
  constructor(path: string) {
    super(path, {
      planFile: EXPERIMENT_FILE,
      parsePlan: parseExperiment,
      itemParser,
      differenceOf,
    });
  }

  /** Null where no run has been started. */
  async read(): Promise<SavedRun | null> {
    const saved = await this.open();
    return saved && { experiment: saved.plan, results: saved.results };
  }
}

function differenceOf(saved: Experiment, plan: Experiment): string | null {
  const databases = new Map(plan.databases.map((database) => [database.name, database]));
  // A smaller limit may leave a database out, and is then the difference to name.
  const isAltered =
    saved.items.length <= plan.items.length &&
    saved.databases.some((database) => !isDeepStrictEqual(database, databases.get(database.name)));
  return changedField(saved, plan, MUST_MATCH) ?? (isAltered ? 'set of questions' : null);
}
