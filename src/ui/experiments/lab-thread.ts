import type { Lab } from '../../../workers/experiments.worker.ts';
import { spawn, type Spawned } from '../../engine/hosts/spawn.ts';

/** Reading files, planning and statistics can take seconds, which the page's thread cannot spare. */
export function startExperimentsWorker(): Spawned<Lab> {
  return spawn(
    new Worker(new URL('../../../workers/experiments.worker.ts', import.meta.url), {
      type: 'module',
    }),
  );
}
