import type { WorkerLike } from '../spawn.ts';

/** The browser's side of `#start-worker`. See the Node side. */
export function startWorker(_name: string, startWebWorker: () => Worker): WorkerLike {
  return startWebWorker();
}
