import { superviseSql } from '../src/reflection/tools/sql-sandbox.ts';
import type { SqlSandbox } from '../src/reflection/tools/sql.ts';
import { sandboxThread } from './sandbox-thread.ts';

/** Costs nothing until its first query. */
export function createSqlSandbox(): SqlSandbox {
  return superviseSql(sandboxThread(new URL('./sql-sandbox-thread.js', import.meta.url)));
}
