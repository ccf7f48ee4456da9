import { spawn, type Spawned } from '../../engine/hosts/spawn.ts';
import type { assess } from './calibration/assess.ts';
import type { createPlanner } from './planner.ts';
import type { summarise } from './summary.ts';

export interface ExperimentsWorker extends ReturnType<typeof createPlanner> {
  summarise: typeof summarise;
  assess: typeof assess;
}

/** Reading files, planning and statistics can take seconds, which the page's thread cannot spare. */
export function startExperimentsWorker(): Spawned<ExperimentsWorker> {
  return spawn(
    new Worker(new URL('../../../workers/experiments.worker.ts', import.meta.url), {
      type: 'module',
    }),
  );
}
