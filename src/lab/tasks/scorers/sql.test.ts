import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { createSqlSandbox } from '../../../reflection/tools/sql-sandbox.ts';
import { describeExecution, extractQuery, ordersRows, sameTable, sqlScorer } from './sql.ts';

const schema = 'CREATE TABLE pets (name TEXT, age INT);';
const script = `${schema} INSERT INTO pets VALUES ('Rex', 3), ('Tom', 9), ('Ada', 5), ('Bo', 5);`;
const tools = { databases: [{ name: 'vet', schema, source: { script } }], sql: createSqlSandbox() };
const item = (target) => ({ id: 'q', input: 'Who?', target, database: 'vet' });
const score = (reply, target) => sqlScorer.score(reply, item(target), tools);
afterAll(() => tools.sql.close());

describe('taking the query from a reply', () => {
  const query = 'SELECT name FROM pets';
  it.each([
    `\`\`\`sql\n${query};\n\`\`\``,
    `Here:\r\n\`\`\`\r\n${query}\r\n\`\`\`\r\nIt selects names.`,
    `\`\`\`sql ${query}\`\`\``,
    `\`\`\`sqlite\n${query}`,
    `<SQL>${query}</SQL>`,
    `<sql>\n\`\`\`sql\n${query}\n\`\`\`\n</sql>`,
    `\`\`\`sql\nSELECT age FROM pets\n\`\`\`\nNo, rather:\n\`\`\`sql\n${query}\n\`\`\``,
    `\`\`\`sql\n${query}\n\`\`\`\nIt gives:\n\`\`\`\nRex\n\`\`\``,
    `\`\`\`sql\n${schema}\n${query};\n\`\`\``,
    query,
    `We select from pets with this: ${query}; it lists them.`,
    `The query is \`${query}\`, which lists them.`,
    `The query is ${query}.`,
    `${query}\nThis query lists them.`,
    `${query}\n\nThe SELECT clause names the column.`,
    `${query};\n\nThe SELECT clause takes name from the table.`,
    `${query};\n\nHere SELECT takes name from the table.`,
  ])('reads %j', (reply) => expect(extractQuery(reply)).toBe(query));

  const whole = 'SELECT name FROM pets WHERE age > (SELECT avg(age) FROM pets)';
  const fenced = (sql) => `\`\`\`sql\n${sql}\n\`\`\``;
  it.each([
    'SELECT name',
    'select name\nfrom pets',
    'SELECT avg(age) FROM pets',
    'SELECT ... FROM pets',
    'SELECT pets.name',
  ])('passes over the piece %j that follows the query', (piece) => {
    for (const first of [fenced(whole), `${whole};`]) {
      for (const second of [fenced(piece), `\`${piece}\` comes first.`]) {
        expect(extractQuery(`${first}\n\nIn steps:\n\n${second}`)).toBe(whole);
      }
    }
  });

  it('takes a shorter query that is offered as a correction', () => {
    expect(extractQuery(`${fenced(whole)}\nActually, it wants all:\n${fenced(query)}`)).toBe(query);
  });

  it.each([
    "SELECT 1 FROM pets WHERE name = 'a;b'",
    'WITH old AS (SELECT * FROM pets) SELECT name FROM old',
    'select name\nfrom pets\nwhere age in (select 3)',
    'select name from pets where age in (SELECT 3)',
    'SELECT statement FROM pets',
    'SELECT `name` FROM `pets`',
  ])('keeps %j whole', (bare) => expect(extractQuery(bare)).toBe(bare));

  it('only ever gives a part of the reply', () => {
    const piece = fc.constantFrom('```', 'sql', '<SQL>', 'SELECT ', "'", ';', '\n', '--', '`', 'a');
    const property = fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
      const plain = (text) => text.replace(/<sql>/gi, '');
      expect(plain(pieces.join(''))).toContain(plain(extractQuery(pieces.join(''))));
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('comparing results', () => {
  it.each([
    ['SELECT a FROM t order  by a', true],
    ['SELECT a FROM (SELECT a FROM t ORDER BY a)', false],
    ['SELECT rank() OVER (ORDER BY a) FROM t', false],
    ["SELECT 'order by' FROM t -- ORDER BY a", false],
    ["SELECT '(' FROM t ORDER BY 1", true],
  ])('knows whether %j sorts', (query, sorts) => expect(ordersRows(query)).toBe(sorts));

  it('matches a table with any shuffle of its columns and rows', () => {
    const row = fc.array(fc.constantFrom(0, 1, 'a', null), { minLength: 4, maxLength: 4 });
    const order = fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 });
    const columns = ['a', 'b', 'c', 'd'];
    const property = fc.property(fc.array(row), order, (rows, picks) => {
      const moved = rows.map((cells) => picks.map((pick) => cells[pick])).reverse();
      expect(sameTable({ columns, rows: moved }, { columns, rows }, false)).toBe(true);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('the sql scorer', () => {
  it.each([
    ['SELECT age AS years, name FROM pets ORDER BY 1', 'SELECT name, age FROM pets', 1],
    ['SELECT 0.1 + 0.2', 'SELECT 0.3', 1],
    ['SELECT name FROM pets WHERE name = "Rex"', "SELECT 'Rex'", 1],
    ['SELECT 2', ['SELECT 1', 'SELECT 2'], 1],
    ['SELECT name FROM pets ORDER BY name DESC', 'SELECT name FROM pets ORDER BY name', 0.9],
    ['SELECT 1, 4 UNION SELECT 3, 2', 'SELECT 1, 2 UNION SELECT 3, 4', 0.9],
    ['SELECT DISTINCT age FROM pets', 'SELECT age FROM pets', 0.75],
    ['SELECT * FROM pets', 'SELECT name FROM pets', 0.5],
    ["SELECT 'null'", 'SELECT NULL', 0],
    ['SELECT name FROM pets WHERE 0', 'SELECT name FROM pets', 0],
    ['SELECT nope FROM pets', 'SELECT name FROM pets', 0],
    ['I do not know.', 'SELECT name FROM pets', 0],
  ])('scores %j against %j as %d', async (reply, target, value) => {
    expect(await score(reply, target)).toMatchObject({ value, correct: value === 1 });
  });

  it('scores a runaway query wrong, and goes on', async () => {
    const endless =
      'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT max(i) FROM n';
    expect(await score(endless, 'SELECT 1')).toMatchObject({
      correct: false,
      note: expect.stringContaining('was stopped'),
    });
    expect((await score('SELECT 1', 'SELECT 1')).correct).toBe(true);
  });

  it('names what keeps an item from being marked', async () => {
    const problem = (asked) => sqlScorer.validateItem(asked, tools);
    expect(await problem(item('SELECT 1'))).toBeNull();
    expect(await problem(item('SELECT * FROM cats'))).toMatch(/no such table: cats/);
    expect(await problem({ ...item('SELECT 1'), database: 'zoo' })).toMatch(/"zoo", was not given/);
  });

  it('shows the schema and the question, and never the target', () => {
    const messages = sqlScorer.prompt(item('SELECT 424242'), tools.databases);
    expect(messages.at(-1).content).toContain(schema);
    expect(messages.at(-1).content).toContain('Who?');
    expect(JSON.stringify(messages)).not.toContain('424242');
  });
});

describe('feedback from running a query', () => {
  const feedback = (reply) => describeExecution(reply, item('SELECT 424242'), tools);

  it('is the table, no rows or the error', async () => {
    expect(await feedback('SELECT * FROM pets WHERE age = 3')).toBe(
      'The query ran and returned 1 row of 2 columns:\nname | age\nRex | 3',
    );
    expect(await feedback('SELECT 1 WHERE 0')).toBe('The query ran and returned no rows.');
    expect(await feedback('SELECT x FROM pets')).toMatch(/error: no such column: x$/);
  });

  it('stays short for a large result', async () => {
    const text = await feedback('SELECT hex(zeroblob(999)) FROM pets a, pets b, pets c');
    expect(text).toContain('64 rows');
    expect(text.length).toBeLessThan(600);
  });
});
