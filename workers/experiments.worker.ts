import { expose } from 'comlink';
import { assess } from '../src/lab/experiments/calibration/assess.ts';
import { summarise } from '../src/lab/experiments/summary.ts';
import { transferFaults } from '../src/engine/hosts/browser/fault-transfer.ts';
import { PUBLIC_HUB } from '../src/engine/spec.ts';
import { createPlanner } from '../src/lab/experiments/planner.ts';
import { createSqlSandbox } from '../src/ui/experiments/sql-sandbox.ts';

const lab = {
  summarise,
  assess,
  ...createPlanner(createSqlSandbox(), { address: PUBLIC_HUB, fetch }),
};

export type Lab = typeof lab;

transferFaults();
expose(lab);
