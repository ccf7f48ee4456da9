import { wrap } from 'comlink';
import { SqlSupervisor } from '../../lab/sql-supervisor.ts';
import type { SqlEngine, SqlSandbox } from '../../lab/sql.ts';

/** Costs nothing until its first query. */
export function createSqlSandbox(): SqlSandbox {
  return new SqlSupervisor((onError) => {
    const worker = new Worker(new URL('../../../workers/sql/main.ts', import.meta.url), {
      type: 'module',
    });
    // A script that fails to load gives an event with no message.
    worker.onerror = ({ message }) => onError(new Error(message || 'Reload the page to go on.'));
    return { engine: wrap<SqlEngine>(worker), terminate: () => worker.terminate() };
  });
}
