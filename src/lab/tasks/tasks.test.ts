import { afterAll, describe, expect, it } from 'vitest';
import { createSqlSandbox } from '../../reflection/tools/sql-sandbox.ts';
import { findTask, TASKS } from './index.ts';
import { findScorer } from './scorers/index.ts';

const sql = createSqlSandbox();
afterAll(() => sql.close());

const countOf = (items, keyOf) => new Set(items.map(keyOf)).size;
const questionOf = ({ database, language, input }) => JSON.stringify([database, language, input]);

describe.each(TASKS)('$id', (task) => {
  const draw = (request = {}) => task.items({ level: null, seed: 1, count: 300, ...request });
  const levels = task.levels.map((_, index) => index + 1);

  it('has 200 or more distinct items, in 20 or more patterns', () => {
    const { items } = draw();
    expect(items.length).toBeGreaterThanOrEqual(200);
    expect(countOf(items, questionOf)).toBe(items.length);
    expect(countOf(items, (item) => item.id)).toBe(items.length);
    expect(countOf(items, (item) => item.pattern)).toBeGreaterThanOrEqual(20);
  });

  it('has items at every level', () => {
    expect(levels.length).toBeGreaterThan(1);
    for (const level of levels) expect(draw({ level }).items).not.toEqual([]);
  });

  it('gives the same items for the same seed, and others for another', () => {
    expect(draw()).toEqual(draw());
    expect(draw({ seed: 2 }).items).not.toEqual(draw().items);
  });

  it('gives the first items of a larger count for a smaller one', () => {
    for (const level of [null, ...levels]) {
      expect(draw({ level, count: 17 }).items).toEqual(draw({ level }).items.slice(0, 17));
    }
  });

  it('has only items that its scorer can ask and mark', async () => {
    const scorer = findScorer(task.scorer);
    const { items, databases } = draw();
    for (const item of items) {
      expect(await scorer.validateItem(item, { databases, sql }), item.input).toBeNull();
      expect(scorer.prompt(item, databases).at(-1)).toEqual({
        role: 'user',
        content: expect.stringContaining(item.input),
      });
    }
  });
});

it.each(['arithmetic', 'word-problems', 'algebra'])('%s has 200 items at each level', (id) => {
  for (const level of [1, 2, 3]) {
    expect(findTask(id).items({ level, seed: 1, count: 200 }).items).toHaveLength(200);
  }
});

it('names the tasks that exist when asked for one that does not', () => {
  expect(() => findTask('sums')).toThrow(/no task "sums".*arithmetic/);
});
