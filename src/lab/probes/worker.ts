import { spawn, type Spawned } from '../../engine/hosts/spawn.ts';
import type { createPlanner } from './planner.ts';
import type { summariseProbe } from './summary.ts';

export interface ProbesWorker extends ReturnType<typeof createPlanner> {
  summariseProbe: typeof summariseProbe;
}

/** Reading problems, planning and statistics can take seconds, so they run in a worker. */
export function startProbesWorker(): Spawned<ProbesWorker> {
  return spawn(
    new Worker(new URL('../../../workers/probes.worker.ts', import.meta.url), { type: 'module' }),
  );
}
