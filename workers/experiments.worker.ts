import { serve } from '../src/engine/hosts/spawn.ts';
import { PUBLIC_HUB } from '../src/engine/spec.ts';
import { assess } from '../src/lab/experiments/calibration/assess.ts';
import { summarise } from '../src/lab/experiments/summary.ts';
import { createSqlSandbox } from '../src/reflection/tools/sql-sandbox.ts';
import { createPlanner } from '../src/ui/experiments/setup/planner.ts';

const lab = {
  summarise,
  assess,
  ...createPlanner(createSqlSandbox(), { address: PUBLIC_HUB, fetch }),
};

export type Lab = typeof lab;

serve(lab);
