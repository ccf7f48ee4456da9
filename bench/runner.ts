// The runner's time for each word problem, against answering one at a time at float32.
// Usage: npm run bench:runner -- [MODEL] [ITEMS]
import { cpus } from 'node:os';
import { loadModel } from '../src/engine/load-model.ts';
import type { Precision } from '../src/engine/model.ts';
import { planExperiment } from '../src/lab/experiments/plan.ts';
import { runExperiment } from '../src/lab/experiments/runner.ts';
import { createSqlSandbox } from '../src/reflection/tools/sql-sandbox.ts';

const [id = 'HuggingFaceTB/SmolLM2-360M-Instruct', items = '96'] = process.argv.slice(2);
// One at a time is slow, and its speed does not depend on how many items there are.
const BASELINE_ITEMS = 6;

interface Timing {
  secondsPerItem: number;
  tokensPerItem: number;
  tokensPerSecond: number;
}

async function time(precision: Precision, limit: number, batched: boolean): Promise<Timing> {
  const model = await loadModel(id, { precision });
  if (!batched) model.info.batchSize = 1;
  const sql = createSqlSandbox();
  const experiment = await planExperiment(
    {
      questions: { task: 'word-problems', level: null },
      models: [{ id, revision: 'main', device: 'cpu', precision }],
      limit,
      seed: 0,
      critic: null,
      strategies: [],
      grid: {},
      maxTokens: null,
    },
    sql,
  );
  let tokens = 0;
  const began = performance.now();
  await runExperiment({
    experiment,
    finished: [],
    sql,
    loadModels: async () => ({ generator: model, critic: model }),
    save: async ({ traces }) => void (tokens += traces[0].stages[0].tokens.length),
  });
  const seconds = (performance.now() - began) / 1000;
  await model.dispose();
  return {
    secondsPerItem: seconds / limit,
    tokensPerItem: tokens / limit,
    tokensPerSecond: tokens / seconds,
  };
}

const timings = {
  'f32, one at a time': await time('f32', BASELINE_ITEMS, false),
  'q8, one at a time': await time('q8', BASELINE_ITEMS, false),
  'q8, batched': await time('q8', Number(items), true),
};
const [baseline] = Object.values(timings);
console.log(`${id} on ${cpus().length} cores of ${cpus()[0].model}`);
for (const [name, { secondsPerItem, tokensPerItem, tokensPerSecond }] of Object.entries(timings)) {
  const ratio = (tokensPerSecond / baseline.tokensPerSecond).toFixed(2);
  console.log(
    `${name}: ${secondsPerItem.toFixed(2)} s an item of ${tokensPerItem.toFixed(0)} tokens, ` +
      `${tokensPerSecond.toFixed(1)} tokens a second, ratio ${ratio}`,
  );
}
