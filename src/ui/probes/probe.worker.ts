import { expose } from 'comlink';
import { summariseProbe } from '../../lab/probes/summary.ts';
import { transferFaults } from '../../models/fault-transfer.ts';
import { PUBLIC_HUB } from '../../engine/spec.ts';
import { createPlanner } from './setup/planner.ts';

const lab = { summariseProbe, ...createPlanner({ address: PUBLIC_HUB, fetch }) };

export type ProbeLab = typeof lab;

transferFaults();
expose(lab);
