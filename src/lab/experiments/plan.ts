import { badInput } from '../../engine/fault.ts';
import { createRandom } from '../../engine/random.ts';
import type { Calibration } from '../../reflection/gate/calibration.ts';
import type { SqlSandbox } from '../../reflection/tools/sql.ts';
import { checkLevel, DEFAULT_TASK_ITEMS, THIS_VERSION, type ModelChoice } from '../runs/run.ts';
import { findTask } from '../tasks/index.ts';
import { findScorer } from '../tasks/scorers/index.ts';
import type { ItemSet, ScorerId } from '../tasks/task.ts';
import { expandArms, type Grid } from './arms.ts';
import { EXPERIMENT_FORMAT, type Experiment } from './experiment.ts';

export type Questions =
  { task: string; level: number | null } | { name: string; set: ItemSet; scorer: ScorerId };

export interface ExperimentRequest {
  questions: Questions;
  /** The maximum number of items. A longer file is sampled by the seed, and null takes it all. */
  limit: number | null;
  seed: number;
  models: ModelChoice[];
  critic: ModelChoice | null;
  strategies: string[];
  grid: Grid;
  /** Null uses the scorer's default. */
  maxTokens: number | null;
  calibrations?: Calibration[];
}

export const MAX_ARMS = 32;
const PROBLEMS_SHOWN = 3;

/** Fixes the items and arms, and rejects now whatever would fail in the middle of a run. */
export async function planExperiment(
  request: ExperimentRequest,
  sql: SqlSandbox,
): Promise<Experiment> {
  const { seed, models, critic, calibrations = [] } = request;
  const chosen = chooseItems(request);
  const experiment: Experiment = {
    format: EXPERIMENT_FORMAT,
    id: crypto.randomUUID(),
    createdAt: Date.now(),
    ...THIS_VERSION,
    seed,
    maxTokens: request.maxTokens ?? findScorer(chosen.scorer).maxTokens,
    models,
    critic,
    arms: expandArms(request.strategies, request.grid),
    ...(calibrations.length > 0 && { calibrations }),
    ...chosen,
  };
  checkGrid(experiment, request.strategies);
  await checkItems(experiment, sql);
  return experiment;
}

function chooseItems({
  questions,
  limit,
  seed,
}: ExperimentRequest): Pick<Experiment, 'source' | 'scorer' | 'items' | 'databases'> {
  if ('task' in questions) {
    const { level } = questions;
    const task = findTask(questions.task);
    checkLevel(task, level);
    const set = task.items({ level, seed, count: limit ?? DEFAULT_TASK_ITEMS });
    return { source: { kind: 'task', task: task.id, level }, scorer: task.scorer, ...set };
  }
  const { name, set, scorer } = questions;
  // Files are often sorted by label or by difficulty, so their first rows are no fair sample.
  const items = createRandom(seed)
    .shuffled(set.items)
    .slice(0, limit ?? undefined);
  const used = new Set(items.map((item) => item.database));
  const databases = set.databases.filter((database) => used.has(database.name));
  return { source: { kind: 'file', name }, scorer, items, databases };
}

function checkGrid({ models, arms, scorer }: Experiment, strategies: string[]): void {
  if (models.length === 0) throw badInput('No model is chosen. Choose at least one.');
  if (arms.length > MAX_ARMS) {
    throw badInput(`This grid has ${arms.length} arms. Keep it to ${MAX_ARMS} or fewer.`);
  }
  if (strategies.some((id) => !arms.some(({ strategy }) => strategy === id))) {
    throw badInput(
      'The least thinking is above the most in every arm. Lower one, or raise the other.',
    );
  }
  if (arms.some(({ settings }) => settings.budgetOf === 'replies' && settings.budget! > 1)) {
    throw badInput(
      'A share of replies cannot be above 100%. Lower it, or make it a budget of time.',
    );
  }
  if (scorer !== 'sql' && arms.some(({ settings }) => settings.feedback === 'sql')) {
    throw badInput('SQL feedback needs SQL questions. Choose the feedback none or judge.');
  }
}

async function checkItems(
  { items, databases, scorer }: Experiment,
  sql: SqlSandbox,
): Promise<void> {
  if (items.length === 0) throw badInput('There are no questions to run. Choose another file.');
  if (new Set(items.map(({ id }) => id)).size < items.length) {
    throw badInput('Two questions have the same id. Give each its own.');
  }
  const problems: string[] = [];
  for (const item of items) {
    const problem = await findScorer(scorer).validateItem(item, { databases, sql });
    if (problem) problems.push(`item ${item.id}: ${problem}`);
  }
  if (problems.length === 0) return;
  throw badInput(
    `The scorer "${scorer}" cannot mark ${problems.length} of ${items.length} items ` +
      `(${problems.slice(0, PROBLEMS_SHOWN).join('; ')}). Correct them, or choose another scorer.`,
  );
}
