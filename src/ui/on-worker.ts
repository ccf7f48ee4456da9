import { wrap } from 'comlink';

type Work = (...values: never[]) => Promise<unknown>;

/**
 * Calls the one function that a worker exposes. The worker starts with the first call. If it fails,
 * the calls under way reject, and the next one starts another.
 */
export function onWorker<F extends Work>(start: () => Worker): F {
  let running: { call: Work; waiting: Set<(error: Error) => void> } | null = null;

  function begin(): NonNullable<typeof running> {
    const [worker, waiting] = [start(), new Set<(error: Error) => void>()];
    worker.addEventListener('error', () => {
      worker.terminate();
      running = null;
      for (const reject of waiting) reject(new Error('A worker of the app failed.'));
    });
    return { call: wrap(worker) as unknown as Work, waiting };
  }

  const work: Work = (...values) =>
    new Promise((resolve, reject) => {
      const { call, waiting } = (running ??= begin());
      waiting.add(reject);
      void call(...values)
        .then(resolve, reject)
        .finally(() => waiting.delete(reject));
    });
  return work as F;
}
