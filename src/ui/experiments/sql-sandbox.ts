import { superviseSql } from '../../lab/sql-supervisor.ts';
import type { SqlSandbox } from '../../lab/sql.ts';
import { sandboxThread } from '../sandbox-thread.ts';

/** Costs nothing until its first query. */
export function createSqlSandbox(): SqlSandbox {
  return superviseSql(
    sandboxThread(
      () =>
        new Worker(new URL('../../../workers/sql/main.ts', import.meta.url), { type: 'module' }),
    ),
  );
}
