import { afterAll, describe, expect, it } from 'vitest';
import { createSqlSandbox } from '../../reflection/tools/sql-sandbox.ts';
import { sqlScorer } from './scorers/sql.ts';
import { sqlTask } from './sql.ts';

const sql = createSqlSandbox();
afterAll(() => sql.close());

describe('the sql task', () => {
  it.each([1, 2, 3])('has 200 distinct items in ten or more patterns at level %i', (level) => {
    const { items } = sqlTask.items({ level, seed: 1, count: 200 });
    expect(new Set(items.map(({ input }) => input)).size).toBe(200);
    expect(new Set(items.map(({ pattern }) => pattern)).size).toBeGreaterThanOrEqual(10);
  });

  it('follows its seed, and a smaller count gives the first items of a larger', () => {
    const draw = (seed, count) => sqlTask.items({ level: null, seed, count });
    expect(draw(5, 60)).toEqual(draw(5, 60));
    expect(draw(5, 9).items).toEqual(draw(5, 60).items.slice(0, 9));
    expect(draw(6, 60).databases).not.toEqual(draw(5, 60).databases);
  });

  it.each([0, 1, 2, 3])('gives every query a result with no empty cell (seed %i)', async (seed) => {
    const { items, databases } = sqlTask.items({ level: null, seed, count: 330 });
    expect(new Set(items.map(({ pattern }) => pattern)).size).toBe(33);
    for (const { database, target } of items) {
      const result = await sql.run(databases.find(({ name }) => name === database).source, target);
      expect(result.rows?.length, `${target} ${result.message}`).toBeGreaterThan(0);
      expect(result.rows.flat(), target).not.toContain(null);
    }
  });

  it('has answers that do not hang on the order in which rows are stored', async () => {
    const { items, databases } = sqlTask.items({ level: null, seed: 7, count: 200 });
    for (const item of items) {
      const { source } = databases.find(({ name }) => name === item.database);
      const reversed = { script: `${source.script} PRAGMA reverse_unordered_selects = ON;` };
      const run = (_, query) => sql.run(query === item.target ? source : reversed, query);
      const score = await sqlScorer.score(`\`\`\`sql\n${item.target} -- again\n\`\`\``, item, {
        databases,
        sql: { run },
      });
      expect(score.correct, item.target).toBe(true);
    }
  });

  it('seldom accepts the query of another question on the same database', async () => {
    const { items, databases } = sqlTask.items({ level: null, seed: 3, count: 330 });
    const sorted = items.toSorted((a, b) => a.database.localeCompare(b.database));
    const scores = await Promise.all(
      sorted.slice(1).map((item, i) => sqlScorer.score(sorted[i].target, item, { databases, sql })),
    );
    expect(scores.filter(({ correct }) => correct).length / scores.length).toBeLessThan(0.02);
  });
});
