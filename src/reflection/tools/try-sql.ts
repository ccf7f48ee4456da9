import type { TrySql } from '../checks/check.ts';
import { Fault } from '../../engine/fault.ts';
import type { SqlSandbox } from './sql.ts';

const PREAMBLE = /^The database could not be opened: /;

/** Lets the `sql` check use a sandbox, which starts no thread until an answer holds SQL. */
export function trySqlIn(sandbox: SqlSandbox): TrySql {
  return async (script) => {
    try {
      const result = await sandbox.run({ script }, 'SELECT 1');
      return result.status === 'error' ? result.message.replace(PREAMBLE, '') : null;
    } catch (error) {
      // A sandbox that cannot start says nothing about the answer, and must not cost the reply.
      if (error instanceof Fault && error.code === 'engine-died') return null;
      throw error;
    }
  };
}
