import { planExperiment } from '../../lab/experiments/plan.ts';
import { DEFAULT_TASK_ITEMS, type ModelChoice } from '../../lab/runs/run.ts';
import { unseenQuestions } from '../../lab/tuning/comparison.ts';
import type { Row } from '../../lab/tuning/row.ts';
import { createSqlSandbox } from '../../reflection/tools/sql-sandbox.ts';
import { kind } from '../runs/experiment-kind.ts';
import { NEW, presetForm } from '../runs/routes.ts';
import { start } from '../runs/runs.svelte.ts';
import { navigate } from '../shell/navigation.svelte.ts';

/** Runs the models on fresh items of the task that the rows came from, or else asks for questions. */
export async function compareInExperiments(models: ModelChoice[], rows: Row[]): Promise<void> {
  const questions = unseenQuestions(rows, DEFAULT_TASK_ITEMS);
  if (!questions) {
    presetForm({ models, strategies: [] });
    return navigate(kind.screen, NEW);
  }
  const sql = createSqlSandbox();
  const plain = { critic: null, strategies: [], grid: {}, limit: null, maxTokens: null, seed: 0 };
  const experiment = await planExperiment({ ...plain, questions, models }, sql).finally(() =>
    sql.close(),
  );
  await kind.store.add(experiment, null);
  start(kind, experiment.id);
  navigate(kind.screen, experiment.id);
}
