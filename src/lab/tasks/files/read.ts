// Reads question files into a table, choosing the format by name and content.
import { badInput } from '../../../engine/fault.ts';
import { decodeText, type TextFile } from '../../../reflection/text/decode.ts';
import { withoutFence } from '../../../reflection/text/markup.ts';
import { plural } from '../../../reflection/text/words.ts';
import { languageOfFile } from './columns.ts';
import { isDatabaseFile } from './databases.ts';
import { readDelimited } from './delimited.ts';
import { readJson, readJsonLines } from './json.ts';
import {
  atLine,
  checkCount,
  checkSize,
  linesOf,
  quoteAll,
  RecordTable,
  type SourceFile,
  type Table,
} from './table.ts';

/** Reads two files whose lines translate each other. */
function readParallelText(source: TextFile, reference: TextFile): Table {
  const [sources, references] = [source, reference].map(sentencesOf);
  if (sources.length !== references.length) {
    throw badInput(
      `${source.name} has ${plural(sources.length, 'line')} and ${reference.name} has ` +
        `${references.length.toLocaleString('en')}, so they are not aligned. Give both the same lines.`,
    );
  }
  const table = new RecordTable(source.name);
  sources.forEach((text, index) => {
    if (!text && !references[index]) return;
    table.add(atLine(source.name, index + 1), { source: text, reference: references[index] });
  });
  return { ...table.finish(), language: languageOfFile(reference.name) };
}

/** Puts the source first, for files that were dropped together in no order. */
function sourceFirst(files: SourceFile[]): SourceFile[] {
  const rank = ({ name }: SourceFile): number => {
    if (/(^|[^a-z])(src|source)[^a-z][^/]*$/i.test(name)) return 0;
    if (/(^|[^a-z])(ref|reference|tgt|target)[^a-z][^/]*$/i.test(name)) return 3;
    return languageOfFile(name) === 'English' ? 1 : 2;
  };
  return files.toSorted((a, b) => rank(a) - rank(b));
}

function sentencesOf(file: TextFile): string[] {
  const sentences: string[] = [];
  for (const [line, text] of linesOf(file.text.trimEnd())) {
    checkCount(file.name, 'rows', line);
    sentences.push(text.trim());
  }
  return sentences;
}

export interface ReadOptions {
  /** False for a sheet, or a CSV or TSV file, whose first row is already a question. */
  header?: boolean;
}

const SAVE_AS = 'Save the sheet as .xlsx or CSV';
const NOT_READ: [RegExp, string][] = [
  [/\.(ods|numbers|xlsb)$/i, `is a kind of workbook that is not read. ${SAVE_AS}.`],
  [/\.(zip|gz)$/i, 'is an archive. Unpack it, and give the file of questions.'],
  [/\.(sqlite3?|db|sql)$/i, 'is a database. Give the file of questions about it as well.'],
];
const TABLE_FILE = /\.(csv|tsv|json|jsonl|ndjson|parquet)$/i;
const WORKBOOK_FILE = /\.xls[xm]$/i;
const PEEK_LENGTH = 2 ** 20;

/** Reads one file of questions, or a source text and then its translation. */
export async function readTable(files: SourceFile[], options: ReadOptions = {}): Promise<Table> {
  for (const { name, bytes } of files) checkSize(name, bytes.length);
  const isPair = files.length === 2 && !files.some(({ name }) => hasColumns(name));
  if (files.length !== 1 && !isPair) {
    const given = files.length > 0 ? `, not ${quoteAll(files.map(({ name }) => name))}` : '';
    throw badInput(`Give one file of questions, or two text files aligned line by line${given}.`);
  }
  const table = isPair
    ? readParallelText(await decoded(files[0]), await decoded(files[1]))
    : await readOne(files[0], options);
  const count = table.rows.length + table.problems.length;
  checkCount(table.name, 'rows', count);
  if (count === 0) throw badInput(`${table.name} has no rows. Add a question with its answer.`);
  return table;
}

/** Sorts files that were dropped together into those for `readTable` and for `readDatabases`. */
export function sortFiles(files: SourceFile[]): Record<'questions' | 'databases', SourceFile[]> {
  const paths = new Set(files.map(({ name }) => name));
  const databases = files.filter(({ name }) => isDatabaseFile(name, paths));
  const others = files.filter(({ name }) => !isDatabaseFile(name, paths));
  const tables = tablesAmong(others);
  return { questions: tables.length > 0 ? tables : sourceFirst(others), databases };
}

export function isTableFile(name: string): boolean {
  return TABLE_FILE.test(name);
}

export function hasColumns(name: string): boolean {
  return TABLE_FILE.test(name) || WORKBOOK_FILE.test(name);
}

/** The tables in a folder, without its licence, its notes or the workbook that a CSV came from. */
export function tablesAmong(files: SourceFile[]): SourceFile[] {
  const tables = files.filter(({ name }) => TABLE_FILE.test(name));
  // While a workbook is open, Excel keeps a lock file beside it.
  const isWorkbook = ({ name }: SourceFile): boolean =>
    WORKBOOK_FILE.test(name) && !/(^|\/)~\$/.test(name);
  return tables.length > 0 ? tables : files.filter(isWorkbook);
}

async function decoded({ name, bytes }: SourceFile): Promise<TextFile> {
  return { name, text: await decodeText(name, bytes) };
}

async function readOne(source: SourceFile, { header }: ReadOptions): Promise<Table> {
  const { name } = source;
  const refusal = NOT_READ.find(([pattern]) => pattern.test(name));
  if (refusal) throw badInput(`${name} ${refusal[1]}`);
  const magic = String.fromCharCode(...source.bytes.subarray(0, 4));
  if (magic === 'ÐÏ\x11à') {
    throw badInput(`${name} is an older office file, or has a password. ${SAVE_AS}, without one.`);
  }
  if (magic === 'PK\x03\x04' || WORKBOOK_FILE.test(name)) {
    return (await import('./workbook.ts')).readWorkbook(source, header);
  }
  const isDelimited = /\.(csv|tsv)$/i.test(name);
  if (/\.parquet$/i.test(name) || (magic === 'PAR1' && !isDelimited)) {
    return (await import('./parquet.ts')).readParquet(source);
  }
  const file = { name, text: withoutFence((await decoded(source)).text) };
  if (isDelimited) return readDelimited(file, header);
  const start = file.text.slice(0, PEEK_LENGTH).trimStart();
  // Either kind of JSON is often saved under the other's ending.
  if (/^\{.*\}[ \t]*\n\s*\{/.test(start)) return readJsonLines(file);
  if (/\.(jsonl|ndjson)$/i.test(name) && !/^\[\s*\{/.test(start)) return readJsonLines(file);
  if (/\.json$/i.test(name) || /^(\{|\[\s*\{)/.test(start)) return readJson(file);
  return readDelimited(file, header);
}
