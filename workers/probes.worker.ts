import { serve } from '../src/engine/hosts/spawn.ts';
import { PUBLIC_HUB } from '../src/engine/spec.ts';
import { createPlanner } from '../src/lab/probes/planner.ts';
import { summariseProbe } from '../src/lab/probes/summary.ts';
import type { ProbesWorker } from '../src/lab/probes/worker.ts';

serve<ProbesWorker>({ summariseProbe, ...createPlanner({ address: PUBLIC_HUB, fetch }) });
