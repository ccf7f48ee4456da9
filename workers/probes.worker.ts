import { serve } from '../src/engine/hosts/spawn.ts';
import { summariseProbe } from '../src/lab/probes/summary.ts';
import { PUBLIC_HUB } from '../src/engine/spec.ts';
import { createPlanner } from '../src/lab/probes/planner.ts';

const lab = { summariseProbe, ...createPlanner({ address: PUBLIC_HUB, fetch }) };

export type ProbeLab = typeof lab;

serve(lab);
