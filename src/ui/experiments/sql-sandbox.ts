import { superviseSql } from '../../reflection/tools/sql-sandbox.ts';
import type { SqlSandbox } from '../../reflection/tools/sql.ts';
import { sandboxThread } from '../sandbox-thread.ts';

/** Costs nothing until its first query. */
export function createSqlSandbox(): SqlSandbox {
  return superviseSql(
    sandboxThread(
      () =>
        new Worker(new URL('../../../workers/sql.worker.ts', import.meta.url), { type: 'module' }),
    ),
  );
}
