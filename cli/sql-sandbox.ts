import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { SqlSupervisor } from '../src/lab/sql-supervisor.ts';
import type { SqlEngine, SqlSandbox } from '../src/lab/sql.ts';

/** Costs nothing until its first query, and never keeps the process alive while idle. */
export function createSqlSandbox(): SqlSandbox {
  return new SqlSupervisor((onError) => {
    const worker = new Worker(new URL('./sql-sandbox-thread.js', import.meta.url), {
      execArgv: [],
    });
    const engine = wrap<SqlEngine>(nodeEndpoint(worker));
    worker.on('error', onError).unref();
    return { engine, terminate: () => void worker.terminate() };
  });
}
