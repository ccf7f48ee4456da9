import { superviseSql } from '../src/lab/sql-supervisor.ts';
import type { SqlSandbox } from '../src/lab/sql.ts';
import { sandboxThread } from './sandbox-thread.ts';

/** Costs nothing until its first query. */
export function createSqlSandbox(): SqlSandbox {
  return superviseSql(sandboxThread(new URL('./sql-sandbox-thread.js', import.meta.url)));
}
