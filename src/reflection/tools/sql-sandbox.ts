import { startWorker } from '#start-worker';
import { Fault, messageOf } from '../../engine/fault.ts';
import type { TrySql } from '../checks/check.ts';
import { SQL_LIMITS, type SqlDatabase, type SqlEngine, type SqlSandbox } from './sql.ts';
import { Supervisor } from './supervisor.ts';

/** Costs nothing until its first query. */
export function createSqlSandbox(): SqlSandbox {
  const supervisor = new Supervisor<SqlEngine>('SQL', () =>
    startWorker(
      'sql',
      () =>
        new Worker(new URL('../../../workers/sql.worker.ts', import.meta.url), { type: 'module' }),
    ),
  );
  let opened: { engine: SqlEngine; text: string } | null = null;

  async function open(engine: SqlEngine, source: SqlDatabase['source']): Promise<string | null> {
    const text = 'script' in source ? source.script : source.fileBase64;
    if (opened?.engine === engine && opened.text === text) return null;
    const opening = engine.open(source);
    const complaint = await supervisor.prepare(SQL_LIMITS.openMs, opening, 'load a database');
    opened = complaint === null ? { engine, text } : null;
    return complaint;
  }

  return {
    run: (source, query) =>
      supervisor.queue(async (engine) => {
        const complaint = await open(engine, source);
        if (complaint !== null) {
          return { status: 'error', message: `The database could not be opened: ${complaint}` };
        }
        return supervisor.within(SQL_LIMITS.queryMs, engine.query(query), (error) => ({
          status: 'stopped',
          message: messageOf(error),
        }));
      }),
    close: () => supervisor.close(),
  };
}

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
