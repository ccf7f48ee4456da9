import type { Reader } from '../../../workers/tuning.worker.ts';
import { spawn, type Spawned } from '../../engine/hosts/spawn.ts';

/** Reading a large file can take seconds, which the page's thread cannot spare. */
export function startTuningWorker(): Spawned<Reader> {
  return spawn(
    new Worker(new URL('../../../workers/tuning.worker.ts', import.meta.url), { type: 'module' }),
  );
}
