import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { WorkerLike } from '../spawn.ts';

/**
 * The Node side of `#start-worker`, for workers that run on both platforms. It starts the compiled
 * `workers/node/NAME.ts`. The second argument is for the browser, whose bundlers find a worker only
 * where `new Worker(new URL(…))` is written out.
 */
export const startWorker: (name: string, startWebWorker: () => WorkerLike) => WorkerLike = (
  name,
) => {
  const script = createRequire(import.meta.url).resolve(`#threads/${name}`);
  const thread = new Worker(script, { execArgv: [] });
  const events = new EventTarget();
  thread.on('message', (data) => events.dispatchEvent(new MessageEvent('message', { data })));
  thread.on('error', () => events.dispatchEvent(new Event('error')));
  // An idle thread must not keep the process alive.
  thread.unref();
  return Object.assign(events, {
    postMessage: (message: unknown) => thread.postMessage(message),
    terminate: () => void thread.terminate(),
  });
};
