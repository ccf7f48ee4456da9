import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, describe, expect, it } from 'vitest';
import { createSqlSandbox } from './sql-sandbox.ts';

const PETS = { script: "CREATE TABLE pets (name TEXT); INSERT INTO pets VALUES ('Rex'), ('Tom');" };
const COUNT = 'SELECT count(*) AS n FROM pets';
const TWO = { status: 'ok', columns: ['n'], rows: [[2]] };
const ENDLESS = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)';

const sandbox = createSqlSandbox();
afterAll(() => sandbox.close());

describe('the SQL sandbox', () => {
  it('gives plain cells', async () => {
    expect(await sandbox.run(PETS, "SELECT 1.5, 'é', NULL, x'00ff'")).toMatchObject({
      rows: [[1.5, 'é', null, "x'00ff'"]],
    });
  });

  it.each([
    ['endless recursion', `${ENDLESS} SELECT count(*) FROM n`, /3 seconds/],
    ['endless rows', `${ENDLESS} SELECT i FROM n`, /too large/],
    ['a huge cross join', `SELECT 1 FROM ${Array(40).fill('pets').join(', ')}`, /too large/],
    ['a giant blob', 'SELECT randomblob(900000000)', /memory/],
    ['a blob beyond what SQLite allows', 'SELECT zeroblob(2000000000)', /memory/],
    ['a giant result cell', 'SELECT zeroblob(30000000)', /too large/],
    ['a giant sort', `${ENDLESS} SELECT zeroblob(1000000) || i FROM n ORDER BY -i`, /memory|sec/],
  ])('stops %s, and answers the query queued behind it', async (_, query, message) => {
    const [runaway, next] = await Promise.all([sandbox.run(PETS, query), sandbox.run(PETS, COUNT)]);
    expect(runaway).toEqual({ status: 'stopped', message: expect.stringMatching(message) });
    expect(next).toEqual(TWO);
  });

  it.each([
    'DELETE FROM pets',
    '/* SELECT */ DROP TABLE pets',
    'WITH x AS (SELECT 1) DELETE FROM pets',
    'PRAGMA query_only = OFF',
    "ATTACH ':memory:' AS other",
    '',
  ])('refuses "%s"', async (query) => {
    expect((await sandbox.run(PETS, query)).status).toBe('error');
    expect(await sandbox.run(PETS, COUNT)).toEqual(TWO);
  });

  it('never runs a second statement', async () => {
    await sandbox.run(PETS, 'SELECT 1; PRAGMA query_only = OFF; DELETE FROM pets');
    expect(await sandbox.run(PETS, COUNT)).toEqual(TWO);
  });

  it('keeps concurrent queries to their own databases', async () => {
    const sources = [1, 2, 1, 3].map((n) => ({ script: `CREATE TABLE t AS SELECT ${n}` }));
    const results = await Promise.all(sources.map((one) => sandbox.run(one, 'SELECT * FROM t')));
    expect(results).toMatchObject([1, 2, 1, 3].map((n) => ({ rows: [[n]] })));
  });

  it.each([{ script: 'CREATE TABEL t' }, { fileBase64: btoa('no database'.repeat(99)) }])(
    'says why a database does not open, and goes back to a sound one',
    async (source) => {
      await sandbox.run(PETS, COUNT);
      expect(await sandbox.run(source, 'SELECT 1')).toEqual({
        status: 'error',
        message: expect.stringMatching(/could not be opened: .*(syntax error|not a database)/),
      });
      expect(await sandbox.run(PETS, COUNT)).toEqual(TWO);
    },
  );

  it('cancels running and waiting queries when closed', async () => {
    const own = createSqlSandbox();
    await own.run(PETS, COUNT);
    const calls = [own.run(PETS, `${ENDLESS} SELECT count(*) FROM n`), own.run(PETS, COUNT)];
    setTimeout(() => own.close());
    const cancelled = { reason: { code: 'cancelled' } };
    expect(await Promise.allSettled(calls)).toMatchObject([cancelled, cancelled]);
  });

  it('lets a process end without being closed', async () => {
    const module = JSON.stringify(new URL('./sql-sandbox.ts', import.meta.url).href);
    const program = `import(${module})
      .then((loaded) => loaded.createSqlSandbox().run({ script: '' }, 'SELECT 7'))
      .then((result) => console.log(JSON.stringify(result.rows)))`;
    const { stdout } = await promisify(execFile)(process.execPath, ['--import=tsx', '-e', program]);
    expect(stdout).toBe('[[7]]\n');
  });
});
