import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import type { StartThread } from '../src/reflection/tools/supervisor.ts';

/** The thread never keeps the process alive while it is idle. */
export function sandboxThread<Engine>(script: URL): StartThread<Engine> {
  return (onError) => {
    const worker = new Worker(script, { execArgv: [] });
    const engine = wrap(nodeEndpoint(worker)) as Engine;
    worker.on('error', onError).unref();
    return { engine, terminate: () => void worker.terminate() };
  };
}
