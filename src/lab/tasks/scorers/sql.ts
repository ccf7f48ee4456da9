import { Fault } from '../../../engine/fault.ts';
import type { SqlCell, SqlDatabase, SqlResult } from '../../../reflection/tools/sql.ts';
import type { Item, Score, Scorer, ScoringTools } from '../task.ts';
import { ordersRows, sameTable, shareOfCells, type ResultTable } from './sql/compare.ts';
import { extractQuery } from './sql/extract.ts';
import { sqlPrompt } from './sql/prompt.ts';

// The right cells in the wrong rows, or the wrong order, must still rank below a right answer.
const MOST_PARTIAL_CREDIT = 0.9;
const SHOWN = { rows: 10, columns: 8, cellCharacters: 40 };
const NO_QUERY = 'No SELECT query was found in the answer.';

export const sqlScorer: Scorer = {
  id: 'sql',
  label: 'running the query in SQLite',
  graded: false,
  maxTokens: 256,

  prompt: (item, databases) =>
    sqlPrompt(requireDatabase(item, databases).schema, item.input, item.history ?? []),

  async problemWith(item, { databases, sql }) {
    const database = findDatabase(item, databases);
    if (!database) return missingDatabase(item);
    for (const query of [item.target].flat()) {
      const result = await sql.run(database.source, query);
      if (result.status !== 'ok') return `Its own query does not run: ${result.message}`;
    }
    return null;
  },

  async score(reply, item, { databases, sql }) {
    const { source } = requireDatabase(item, databases);
    const extracted = extractQuery(reply);
    const wrong = { value: 0, correct: false, extracted };
    if (!extracted) return { ...wrong, note: NO_QUERY };
    const given = await sql.run(source, extracted);
    if (given.status !== 'ok') return { ...wrong, note: describeResult(given) };
    const marks: Omit<Score, 'extracted'>[] = [];
    for (const query of [item.target].flat()) {
      const gold = await sql.run(source, query);
      if (gold.status === 'ok') marks.push(mark(given, gold, ordersRows(query)));
      else marks.push({ ...wrong, note: `The expected query does not run: ${gold.message}` });
    }
    return { ...marks.reduce((best, next) => (next.value > best.value ? next : best)), extracted };
  },
};

/** What running the reply's query gave, as feedback for the model. It never touches the target. */
export async function describeExecution(
  reply: string,
  item: Item,
  { databases, sql }: ScoringTools,
): Promise<string> {
  const query = extractQuery(reply);
  if (!query) return NO_QUERY;
  return describeResult(await sql.run(requireDatabase(item, databases).source, query));
}

function mark(given: ResultTable, gold: ResultTable, ordered: boolean): Omit<Score, 'extracted'> {
  if (sameTable(given, gold, ordered)) {
    const right = { value: 1, correct: true };
    return gold.rows.length > 0 ? right : { ...right, note: 'Both queries return no rows.' };
  }
  const share = shareOfCells(given, gold);
  const note =
    ordered && sameTable(given, gold, false)
      ? 'The rows are right, but their order is wrong.'
      : `It returns ${shapeOf(given)}, and the expected query ${shapeOf(gold)}; ` +
        `${Math.floor(share * 100)}% of the cells match.`;
  return { value: Math.min(share, MOST_PARTIAL_CREDIT), correct: false, note };
}

function describeResult(result: SqlResult): string {
  if (result.status !== 'ok') {
    const what = result.status === 'error' ? 'failed with this error:' : 'was stopped.';
    return `The query ${what} ${result.message}`;
  }
  if (result.rows.length === 0) return 'The query ran and returned no rows.';
  const lines = [result.columns, ...result.rows.slice(0, SHOWN.rows)].map((row) =>
    row.slice(0, SHOWN.columns).map(showCell).join(' | '),
  );
  const cut = result.rows.length > SHOWN.rows || result.columns.length > SHOWN.columns;
  const lead = `The query ran and returned ${shapeOf(result)}${cut ? ', beginning' : ''}:`;
  return [lead, ...lines].join('\n');
}

function showCell(cell: SqlCell): string {
  const text = String(cell ?? 'NULL');
  const start = text.slice(0, SHOWN.cellCharacters).replace(/\s/g, ' ');
  return start.length < text.length ? `${start}…` : start;
}

function shapeOf({ columns, rows }: ResultTable): string {
  const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? '' : 's'}`;
  return `${count(rows.length, 'row')} of ${count(columns.length, 'column')}`;
}

function findDatabase(item: Item, databases: SqlDatabase[]): SqlDatabase | undefined {
  return databases.find(({ name }) => name === item.database);
}

function requireDatabase(item: Item, databases: SqlDatabase[]): SqlDatabase {
  const database = findDatabase(item, databases);
  if (database) return database;
  throw new Fault('bad-input', `Question ${item.id} cannot be asked. ${missingDatabase(item)}`);
}

function missingDatabase({ database }: Item): string {
  return database ? `Its database, "${database}", was not given.` : 'It names no database.';
}
