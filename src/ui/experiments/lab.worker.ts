import { expose } from 'comlink';
import { assess } from '../../lab/calibration/assess.ts';
import { summarise } from '../../lab/experiment/summary.ts';
import { transferFaults } from '../../models/fault-transfer.ts';
import { PUBLIC_HUB } from '../../engine/spec.ts';
import { createPlanner } from './setup/planner.ts';
import { createSqlSandbox } from './sql-sandbox.ts';

const lab = {
  summarise,
  assess,
  ...createPlanner(createSqlSandbox(), { address: PUBLIC_HUB, fetch }),
};

export type Lab = typeof lab;

transferFaults();
expose(lab);
