import { afterAll, describe, expect, it } from 'vitest';
import { createSqlSandbox } from '../../../reflection/tools/sql-sandbox.ts';
import { readDatabases } from './databases.ts';
import { sortFiles } from './read.ts';
import { file, fixture, jsonLines, read } from './testing/reading.ts';

const sql = createSqlSandbox();
afterAll(() => sql.close());

const SCRIPT =
  "CREATE TABLE pets (name TEXT, age INT); INSERT INTO pets VALUES ('Rex', 3), ('Zoë', 9);";
const FOLDER = [
  file(
    'vet/schema.sql',
    'CREATE TABLE `vet`.`pets` (\n name TEXT,\n age INT,\n INDEX i (`age`)\n);',
  ),
  file('vet/data/pets.csv', 'age,name\n3,Rex\n9,Zoë\n'),
];

describe('databases', () => {
  it.each([
    ['a SQLite file', [fixture('vet.sqlite')]],
    [
      'a SQLite file, and not the script beside it',
      [file('vet/schema.sql', '?'), fixture('vet.sqlite')],
    ],
    ['a script', [file('db/vet.sql', SCRIPT)]],
    ['a MySQL schema with CSV files', FOLDER],
  ])('come from %s', async (_, files) => {
    const [{ name, schema, source }] = await readDatabases(files, new Set(), sql);
    expect(name).toBe('vet');
    expect(schema).toMatch(/^CREATE TABLE `?pets`? \(name TEXT, age INT\);$/);
    expect((await sql.run(source, 'SELECT * FROM pets')).rows).toEqual([
      ['Rex', 3],
      ['Zoë', 9],
    ]);
  });

  it('keep the text of a CSV file as text', async () => {
    const text = "x'); DROP TABLE pets; --";
    const files = [FOLDER[0], file('vet/pets.csv', `name,age\n${text},`)];
    const [{ source }] = await readDatabases(files, new Set(), sql);
    expect((await sql.run(source, 'SELECT * FROM pets')).rows).toEqual([[text, null]]);
  });

  it('are refused by name if broken, unless no question wants them', async () => {
    const files = [file('zoo.db', 'no database'.repeat(99))];
    await expect(readDatabases(files, new Set(), sql)).rejects.toThrow(/^zoo.db: .*not a database/);
    expect(await readDatabases(files, new Set(['vet']), sql)).toEqual([]);
  });

  it('are told apart from the questions that came with them', () => {
    const questions = [file('quiz.csv', '')];
    const sorted = sortFiles([...FOLDER, file('LICENSE', ''), ...questions]);
    expect(sorted).toEqual({ questions, databases: FOLDER });
  });

  it('leave a question listed but not run where its own is missing', async () => {
    const rows = ['vet', 'zoo', undefined].map((db_id) => ({
      db_id,
      question: 'Who?',
      query: 'SELECT name FROM pets',
    }));
    const result = await read(jsonLines(...rows), {}, await readDatabases(FOLDER, new Set(), sql));
    expect(result.listed).toHaveLength(3);
    expect(result.set.items.map(({ id }) => id)).toEqual(['1', '3']);
    expect(result.notices).toEqual([expect.stringMatching(/^1 question of 3 .*"zoo"/)]);
  });
});
