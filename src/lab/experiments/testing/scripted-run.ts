import type { SqlSandbox } from '../../../reflection/tools/sql.ts';
import type { FinishedItem } from '../experiment.ts';
import { planExperiment, type ExperimentRequest } from '../plan.ts';
import { runExperiment } from '../runner.ts';
import { choice } from './made-up-run.ts';

const NO_SQL: SqlSandbox = { run: () => Promise.reject(new Error('No SQL here.')), close() {} };

export const questionsOf = (items, scorer = 'number', databases = []) => ({
  name: 'questions.csv',
  set: { items, databases },
  scorer,
});

/** Questions q0, q1 ... whose answers are all 7. */
export const sevens = (count: number) =>
  questionsOf(
    Array.from({ length: count }, (_, at) => ({ id: `q${at}`, input: `Q${at}?`, target: '7' })),
  );

export function plan(request: Partial<ExperimentRequest> = {}, sql = NO_SQL) {
  const defaults = { limit: null, seed: 1, critic: null, grid: {}, maxTokens: null };
  const models = [choice('test/scripted')];
  return planExperiment(
    { ...defaults, questions: sevens(1), models, strategies: ['rounds'], ...request },
    sql,
  );
}

/** Runs into `store`, and resumes from what that already holds. */
export function runInto(store: FinishedItem[], experiment, generator, options = {}) {
  const { critic = generator, ...rest } = options;
  return runExperiment({
    experiment,
    finished: store.map(({ result }) => result),
    loadModels: async () => ({ generator, critic }),
    sql: NO_SQL,
    save: async (item) => void store.push(item),
    ...rest,
  });
}

const rounded = (_, value) => (typeof value === 'number' ? Number(value.toFixed(2)) : value);

/** Results in a fixed order and without what runs may differ in: times, ids, batch size and last digits. */
export const timeless = (results) =>
  results
    .map(({ generator, ...result }) => ({
      ...JSON.parse(JSON.stringify(result, rounded)),
      arms: result.arms.map(({ latencyMs, traceId, ...arm }) =>
        JSON.parse(JSON.stringify(arm, rounded)),
      ),
    }))
    .sort((a, b) => a.itemId.localeCompare(b.itemId));
