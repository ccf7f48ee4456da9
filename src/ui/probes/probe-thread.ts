import type { ProbeLab } from '../../../workers/probes.worker.ts';
import { spawn, type Spawned } from '../../engine/hosts/spawn.ts';

/** Reading problems, planning and statistics can take seconds, which the page's thread cannot spare. */
export function startProbesWorker(): Spawned<ProbeLab> {
  return spawn(
    new Worker(new URL('../../../workers/probes.worker.ts', import.meta.url), { type: 'module' }),
  );
}
