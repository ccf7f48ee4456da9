import { expose } from 'comlink';
import { summariseProbe } from '../src/lab/probes/summary.ts';
import { transferFaults } from '../src/engine/hosts/browser/fault-transfer.ts';
import { PUBLIC_HUB } from '../src/engine/spec.ts';
import { createPlanner } from '../src/lab/probes/planner.ts';

const lab = { summariseProbe, ...createPlanner({ address: PUBLIC_HUB, fetch }) };

export type ProbeLab = typeof lab;

transferFaults();
expose(lab);
