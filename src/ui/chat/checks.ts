import { proxy } from 'comlink';
import { spawnOnDemand } from '../../engine/hosts/spawn.ts';
import type { Subject, TrySql } from '../../reflection/checks/check.ts';
import { runChecks } from '../../reflection/checks/index.ts';
import type { Finding } from '../../reflection/trace.ts';

const worker = spawnOnDemand<{ check(subject: Subject, trySql?: TrySql): Promise<Finding[]> }>(
  () =>
    new Worker(new URL('../../../workers/checks.worker.ts', import.meta.url), { type: 'module' }),
);

/** The code checks, off the page's thread. Where the worker cannot run them, the page does. */
export function checkAside(subject: Subject): Promise<Finding[]> {
  const { trySql, ...plain } = subject;
  const sql = trySql && proxy((script: string) => trySql(script));
  return worker.check(plain, sql).catch(() => runChecks(subject));
}

/** Starts the worker while the draft is written, so that its checks do not wait for that. */
export function prepareChecks(): void {
  worker.check({ question: '', answer: '' }).catch(() => {});
}
