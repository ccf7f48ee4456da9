import { badInput } from '../../engine/fault.ts';
import { isDatabaseFile } from './databases.ts';
import { readDelimited } from './delimited.ts';
import { readJsonLines } from './json-lines.ts';
import { readJson } from './json.ts';
import { readParallelText, sourceFirst } from './parallel-text.ts';
import { checkCount, checkSize, quoteAll, type SourceFile, type Table } from './table.ts';

export interface ReadOptions {
  /** False for a CSV or TSV file whose first row is already a question. */
  header?: boolean;
}

const SAVE_AS_CSV = 'Save the sheet as "CSV UTF-8", or unpack the file.';
const NOT_READ: [RegExp, string][] = [
  [/\.(xlsx?|ods|numbers|zip|gz)$/i, `is a workbook or an archive. ${SAVE_AS_CSV}`],
  [/\.(sqlite3?|db|sql)$/i, 'is a database. Give the file of questions about it as well.'],
];
const TABLE_FILE = /\.(csv|tsv|json|jsonl|ndjson|parquet)$/i;
const PEEK_BYTES = 2 ** 20;

/** One file of questions, or a source text and then its translation. */
export async function readTable(files: SourceFile[], options: ReadOptions = {}): Promise<Table> {
  for (const { name, bytes } of files) checkSize(name, bytes.length);
  const isPair = files.length === 2 && !files.some(({ name }) => TABLE_FILE.test(name));
  if (files.length !== 1 && !isPair) {
    const given = files.length > 0 ? `, not ${quoteAll(files.map(({ name }) => name))}` : '';
    throw badInput(`Give one file of questions, or two text files aligned line by line${given}.`);
  }
  const table = isPair ? readParallelText(files[0], files[1]) : await readOne(files[0], options);
  const count = table.rows.length + table.problems.length;
  checkCount(table.name, 'rows', count);
  if (count === 0) throw badInput(`${table.name} has no rows. Add a question with its answer.`);
  return table;
}

/** Parts the files that were dropped together into those for `readTable` and for `readDatabases`. */
export function sortFiles(files: SourceFile[]): Record<'questions' | 'databases', SourceFile[]> {
  const paths = new Set(files.map(({ name }) => name));
  const databases = files.filter(({ name }) => isDatabaseFile(name, paths));
  const others = files.filter(({ name }) => !isDatabaseFile(name, paths));
  // A folder brings its licence and its notes along.
  const tables = others.filter(({ name }) => TABLE_FILE.test(name));
  return { questions: tables.length > 0 ? tables : sourceFirst(others), databases };
}

export function isTableFile(name: string): boolean {
  return TABLE_FILE.test(name);
}

async function readOne(file: SourceFile, { header }: ReadOptions): Promise<Table> {
  const { name } = file;
  const refusal = NOT_READ.find(([pattern]) => pattern.test(name));
  if (refusal) throw badInput(`${name} ${refusal[1]}`);
  if (/\.(csv|tsv)$/i.test(name)) return readDelimited(file, header);
  const start = new TextDecoder().decode(file.bytes.subarray(0, PEEK_BYTES)).trimStart();
  if (/\.parquet$/i.test(name) || start.startsWith('PAR1')) {
    return (await import('./parquet.ts')).readParquet(file);
  }
  // Either kind of JSON is often saved under the other's ending.
  if (/^\{.*\}[ \t]*[\r\n]\s*\{/.test(start)) return readJsonLines(file);
  if (/\.(jsonl|ndjson)$/i.test(name) && !/^\[\s*\{/.test(start)) return readJsonLines(file);
  if (/\.json$/i.test(name) || /^(\{|\[\s*\{)/.test(start)) return readJson(file);
  return readDelimited(file, header);
}
