import { serve } from '../src/engine/hosts/spawn.ts';
import { PUBLIC_HUB } from '../src/engine/spec.ts';
import { assess } from '../src/lab/experiments/calibration/assess.ts';
import { createPlanner } from '../src/lab/experiments/planner.ts';
import { summarise } from '../src/lab/experiments/summary.ts';
import { createSqlSandbox } from '../src/reflection/tools/sql-sandbox.ts';
import type { ExperimentsWorker } from '../src/lab/experiments/worker.ts';

serve<ExperimentsWorker>({
  summarise,
  assess,
  ...createPlanner(createSqlSandbox(), { address: PUBLIC_HUB, fetch }),
});
