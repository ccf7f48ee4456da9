import { fork } from 'node:child_process';
import { endProcess, type Runtime } from './runtime.ts';

/** Our engine in a process that holds nothing else, so that its memory is the engine's. */
export async function startNode(file: string): Promise<Runtime> {
  const child = fork(new URL('node-process.ts', import.meta.url), [file]);
  const answer = <T>(): Promise<T> =>
    new Promise((resolve, reject) => {
      const fail = (): void => reject(new Error('Our engine stopped in Node.'));
      child.once('exit', fail).once('message', (message) => {
        child.off('exit', fail);
        resolve(message as T);
      });
    });
  await answer();
  return {
    label: `ours in Node ${process.versions.node}`,
    pid: child.pid!,
    time(...given) {
      child.send(given);
      return answer();
    },
    stop: () => endProcess(child),
  };
}
