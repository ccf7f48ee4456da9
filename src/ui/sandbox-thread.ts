import { wrap } from 'comlink';
import type { StartThread } from '../reflection/tools/supervisor.ts';

export function sandboxThread<Engine>(createWorker: () => Worker): StartThread<Engine> {
  return (onError) => {
    const worker = createWorker();
    // A script that fails to load gives an event with no message.
    worker.onerror = ({ message }) => onError(new Error(message || 'Reload the page to go on.'));
    return { engine: wrap(worker) as Engine, terminate: () => worker.terminate() };
  };
}
