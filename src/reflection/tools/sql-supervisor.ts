import { messageOf } from '../../engine/fault.ts';
import { SQL_LIMITS, type SqlDatabase, type SqlEngine, type SqlSandbox } from './sql.ts';
import { Supervisor, type StartThread } from './supervisor.ts';

export function superviseSql(start: StartThread<SqlEngine>): SqlSandbox {
  const supervisor = new Supervisor('SQL', start);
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
