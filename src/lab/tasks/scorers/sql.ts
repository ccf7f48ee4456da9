// The SQL scorer: execution accuracy. It extracts a reply's query, runs it, and compares its rows
// with those of the target query.
import { Fault } from '../../../engine/fault.ts';
import type { Message } from '../../../engine/model.ts';
import { plural } from '../../../reflection/text/words.ts';
import {
  codeOf,
  isQuery,
  type SqlCell,
  type SqlDatabase,
  type SqlResult,
} from '../../../reflection/tools/sql.ts';
import type { Item, Score, Scorer, ScoringTools } from '../task.ts';

interface ResultTable {
  columns: string[];
  rows: SqlCell[][];
}

// Two ways of taking one average differ in their last binary digits.
const SIGNIFICANT_DIGITS = 10;
// Only a contrived table has this many ways to pair its columns.
const MAX_PAIRINGS_TRIED = 5000;

/** Whether the query itself sorts its rows, and not just a subquery or a window within it. */
export function ordersRows(query: string): boolean {
  let depth = 0;
  for (const [token] of codeOf(query).matchAll(/[()]|\border\s+by\b/gi)) {
    if (token === '(') depth++;
    else if (token === ')') depth--;
    else if (depth === 0) return true;
  }
  return false;
}

/** Whether some order of `given`'s columns makes its rows those of `gold`. */
export function sameTable(given: ResultTable, gold: ResultTable, ordered: boolean): boolean {
  if (given.columns.length !== gold.columns.length) return false;
  if (given.rows.length !== gold.rows.length) return false;
  const goldColumns = columnsOf(gold);
  const signature = (keys: string[]): string => (ordered ? keys : keys.toSorted()).join('\n');
  let tried = 0;

  // Pairs one more column, and goes on only while the rows agree so far.
  function pairRest(free: string[][], givenRows: string[], goldRows: string[]): boolean {
    if (free.length === 0) return true;
    const nextGold = extend(goldRows, goldColumns[goldColumns.length - free.length]);
    const wanted = signature(nextGold);
    return free.some((column, index) => {
      if (++tried > MAX_PAIRINGS_TRIED) return false;
      const next = extend(givenRows, column);
      return signature(next) === wanted && pairRest(free.toSpliced(index, 1), next, nextGold);
    });
  }
  const blank = gold.rows.map(() => '');
  return pairRest(columnsOf(given), blank, blank);
}

/** The cells that both tables hold, as a share of the larger one, so that padding earns nothing. */
function shareOfCells(given: ResultTable, gold: ResultTable): number {
  const [givenCells, goldCells] = [given.rows.flat(), gold.rows.flat()];
  const unmatched = new Map<string, number>();
  for (const key of goldCells.map(keyOf)) unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
  let matched = 0;
  for (const key of givenCells.map(keyOf)) {
    const left = unmatched.get(key) ?? 0;
    if (left === 0) continue;
    unmatched.set(key, left - 1);
    matched++;
  }
  return matched / Math.max(givenCells.length, goldCells.length, 1);
}

function columnsOf({ columns, rows }: ResultTable): string[][] {
  return columns.map((_, index) => rows.map((row) => keyOf(row[index])));
}

function extend(rows: string[], column: string[]): string[] {
  return rows.map((row, index) => row + column[index]);
}

/** A number equals its own text, as a year does whether it came from strftime or from a cast. */
function keyOf(cell: SqlCell): string {
  if (cell === null) return 'null';
  const isFraction = typeof cell === 'number' && !Number.isInteger(cell);
  return JSON.stringify(String(isFraction ? Number(cell.toPrecision(SIGNIFICANT_DIGITS)) : cell));
}

// A block is in tags or a code fence, which the token limit may have cut off.
const BLOCK =
  /<sql>([^]*?)(?:<\/sql>|$)|```(?:sql(?:ite)?\b|(?!select)\w+(?=\r?\n))?([^]*?)(?:```|$)/gi;
// "The SELECT clause takes ..." talks about a query but is not one.
const NAMED = String.raw`(?:clause|statement|keyword|query|command)s? (?!from\b|FROM\b|as\b|AS\b)`;
const START = String.raw`\b(?:WITH\s+(?:RECURSIVE\s+)?\w+\s*(?:\([\w\s,]*\)\s*)?AS\s*\(|SELECT\s(?!${NAMED}))`;
// "Select" is also a word of prose, so capitals come first; a subquery's do not count.
const BARE_STARTS = [new RegExp(String.raw`(?<!\(\s{0,20})${START}`), new RegExp(START, 'i')];
const PROSE_LINE =
  /\n(?!(?:Select|From|Where|Join|Inner|Left|On|And|Or|Group|Having|Order|Limit|Union)\b)[A-Z][a-z]+(?::| [a-z]+ (?!=))/;
const CORRECTS = /\b(?:actually|instead|rather|wait|correct\w*|simpl\w+|final|revised|fixed)\b/i;

interface Candidate {
  query: string;
  /** The words that lead up to it. */
  lead: string;
}

/** The last query that a reply offers, as one statement; empty if it offers none. */
export function extractQuery(reply: string): string {
  return statementsOf(fencedQuery(reply) ?? lastWhole(bareCandidates(reply)) ?? '')[0].trim();
}

/** A reply often goes on to explain its query a piece at a time, and a piece is not a new answer. */
function lastWhole(candidates: Candidate[]): string | undefined {
  let whole: string | undefined;
  for (const { query, lead } of candidates) {
    if (whole === undefined || CORRECTS.test(lead) || !isPieceOf(whole, query)) whole = query;
  }
  return whole;
}

function isPieceOf(whole: string, query: string): boolean {
  const [all, piece] = [whole, query].map((text) =>
    statementsOf(text)[0].toLowerCase().replace(/\s+/g, ' ').trim(),
  );
  const readsTable = (text: string): boolean => /\sfrom\s/.test(codeOf(text));
  return (
    (piece !== all && all.includes(piece)) ||
    /\.{3}|…/.test(codeOf(piece)) ||
    (readsTable(all) && !readsTable(piece))
  );
}

function fencedQuery(reply: string): string | undefined {
  let end = 0;
  const candidates = [...reply.matchAll(BLOCK)].flatMap(
    ({ 0: all, 1: tagged, 2: fenced, index }) => {
      const lead = reply.slice(end, index);
      end = index + all.length;
      const block =
        tagged === undefined ? fenced : (fencedQuery(tagged.replace(/<sql>/gi, '')) ?? tagged);
      // A block may first restate the tables that it goes on to query.
      const query = statementsOf(block).find(isQuery);
      return query === undefined ? [] : { query, lead };
    },
  );
  if (candidates.length === 0) return undefined;
  const opening = bareCandidates(candidates[0].lead).filter(({ query }) => /\sFROM\s/.test(query));
  return lastWhole([...opening, ...candidates]);
}

function bareCandidates(reply: string): Candidate[] {
  const paragraphs = reply.split(/\n[ \t\r]*\n/);
  const start = BARE_STARTS.find((each) => paragraphs.some((text) => each.test(text)));
  if (!start) return [];
  const candidates = paragraphs.flatMap((text, place) => {
    const at = text.search(start);
    const lead = `${paragraphs[place - 1]?.split('\n').at(-1) ?? ''} ${text.slice(0, at)}`;
    return at < 0 ? [] : { query: withoutProse(text, at), lead, text };
  });
  const likeliest = [/\sFROM\s/, /\sfrom\s/i].find((from) =>
    candidates.some(({ text }) => from.test(text)),
  );
  return candidates.filter(({ text }) => likeliest?.test(text) ?? true);
}

function withoutProse(paragraph: string, start: number): string {
  const text = paragraph.slice(start);
  if (paragraph[start - 1] === '`') return text.split('`', 1)[0];
  return text.split(PROSE_LINE, 1)[0].trimEnd().replace(/\.$/, '');
}

function statementsOf(sql: string): string[] {
  let start = 0;
  return codeOf(sql)
    .split(';')
    .map(({ length }) => sql.slice(start, (start += length + 1) - 1));
}

const INSTRUCTION =
  'You write SQLite queries. Reply with one query that answers the question, in a code block. ' +
  'Select only the columns that are asked for.';

// Worked examples on tables that no item uses. Small models copy their form, and need them.
const EXAMPLE_SCHEMA = `CREATE TABLE ports (id INTEGER PRIMARY KEY, name TEXT, region TEXT);
CREATE TABLE boats (id INTEGER PRIMARY KEY, name TEXT, colour TEXT, length INTEGER, port_id INTEGER REFERENCES ports(id));`;
const EXAMPLES = [
  ['How many ports are there?', 'SELECT COUNT(*) FROM ports;'],
  [
    "Which boats belong to the port named 'Oban'? Give their names.",
    "SELECT boats.name FROM boats JOIN ports ON boats.port_id = ports.id WHERE ports.name = 'Oban';",
  ],
  [
    "List the length of each boat whose colour is 'red'.",
    "SELECT length FROM boats WHERE colour = 'red';",
  ],
];

function sqlPrompt(schema: string, question: string, history: Message[]): Message[] {
  const ownSystem = history.filter(({ role }) => role === 'system').map(({ content }) => content);
  return [
    { role: 'system', content: [...ownSystem, INSTRUCTION].join('\n\n') },
    ...EXAMPLES.flatMap(([asked, query], index): Message[] => [
      { role: 'user', content: index === 0 ? ask(EXAMPLE_SCHEMA, asked) : `Question: ${asked}` },
      { role: 'assistant', content: `\`\`\`sql\n${query}\n\`\`\`` },
    ]),
    ...history.filter(({ role }) => role !== 'system'),
    { role: 'user', content: ask(schema, question) },
  ];
}

function ask(schema: string, question: string): string {
  return `Database:\n${schema}\n\nQuestion: ${question}`;
}

// The right cells in the wrong rows, or the wrong order, must still rank below a right answer.
const MAX_PARTIAL_CREDIT = 0.9;
const SHOWN = { rows: 10, columns: 8, cellCharacters: 40 };
const NO_QUERY = 'No SELECT query was found in the answer.';

export const sqlScorer: Scorer = {
  id: 'sql',
  label: 'running the query in SQLite',
  graded: false,
  maxTokens: 256,

  prompt: (item, databases) =>
    sqlPrompt(requireDatabase(item, databases).schema, item.input, item.history ?? []),

  async validateItem(item, { databases, sql }) {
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
    const scores: Omit<Score, 'extracted'>[] = [];
    for (const query of [item.target].flat()) {
      const gold = await sql.run(source, query);
      if (gold.status === 'ok') scores.push(scoreTable(given, gold, ordersRows(query)));
      else scores.push({ ...wrong, note: `The expected query does not run: ${gold.message}` });
    }
    return { ...scores.reduce((best, next) => (next.value > best.value ? next : best)), extracted };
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

function scoreTable(
  given: ResultTable,
  gold: ResultTable,
  ordered: boolean,
): Omit<Score, 'extracted'> {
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
  return { value: Math.min(share, MAX_PARTIAL_CREDIT), correct: false, note };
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
  return `${plural(rows.length, 'row')} of ${plural(columns.length, 'column')}`;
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
