import { readFileSync } from 'node:fs';
import { afterAll, expect, it } from 'vitest';
import { describeWithData } from '../../lab/testing/public-data.ts';
import { createSqlSandbox, trySqlIn } from '../tools/sql-sandbox.ts';
import { checkSql } from './sql.ts';

const SCHEMA = 'Given CREATE TABLE pets (name VARCHAR(20), age INT), who is oldest?';
const sandbox = createSqlSandbox();
afterAll(() => sandbox.close());

const fenced = (sql) => `\`\`\`sql\n${sql}\n\`\`\``;
const check = (question, answer) => checkSql({ question, answer, trySql: trySqlIn(sandbox) });

it.each([
  ['', fenced('SELECT name, FROM pets;'), 'FROM'],
  ['', fenced('SELECT 1;\nSELEC name FROM pets;'), 'SELEC'],
  ['', 'SELECT name FROM pets WHERE', 'SELECT name FROM pets WHERE'],
  [SCHEMA, fenced('SELECT weight FROM pets'), 'weight'],
  [SCHEMA, 'Use:\nSELECT name\nFROM dogs\nThat lists them.', 'dogs'],
  ['', fenced('CREATE TABLE t (a INT);\nINSERT INTO t (size) VALUES (1);'), 'size'],
])('marks the fault in %j, %j', async (question, answer, fault) => {
  const findings = await check(question, answer);
  expect(findings.map(({ start, end }) => answer.slice(start, end))).toEqual([fault]);
});

it('passes on the complaint of SQLite', async () => {
  const [{ message }] = await check(SCHEMA, 'SELECT weight FROM pets;');
  expect(message).toBe('The SQL does not run. SQLite says: no such column: weight.');
});

it.each([
  ['', fenced('SELECT weight FROM dogs')],
  [SCHEMA, fenced("SELECT name FROM pets WHERE name = 'a;b' -- it's fine")],
  [SCHEMA, fenced('ALTER TABLE pets ADD weight INT;\nSELECT weight FROM pets;')],
  [SCHEMA, fenced('SELECT YEAR(age) FROM pets')],
  [SCHEMA, 'SELECT name FROM pets.'],
  ['In PostgreSQL?', fenced('SELECT name FROM ONLY pets p')],
  ['', fenced('SELECT TOP 5 name FROM pets')],
  ['', fenced('SELECT age::text FROM pets')],
  ['', fenced('SELECT a, b, ... FROM <table>')],
  ['', fenced('SELECT a FROM t\n\nSELECT b FROM t')],
  ['Why does SELECT a, FROM t fail?', fenced('SELECT a, FROM t')],
  ['', 'Select a file from the list; then press Open.'],
  ['', 'SELECT picks the columns that you want.'],
  ['', fenced('WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n) SELECT max(i) FROM n')],
])('raises no alarm on %j, %j', async (question, answer) => {
  expect(await check(question, answer)).toEqual([]);
});

describeWithData('Spider', (path) => {
  it('finds no fault of syntax in the gold queries', { timeout: 120_000 }, async () => {
    const rows = JSON.parse(readFileSync(path('spider/dev.json'), 'utf8'));
    const found = await Promise.all(rows.map(({ query }) => check('', fenced(query))));
    expect(found.flat()).toEqual([]);
  });
});
