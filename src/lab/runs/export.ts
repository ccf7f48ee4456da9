import Papa from 'papaparse';

export interface ExportFile {
  /** Safe on any file system, and unique within its export. */
  name: string;
  /** The media type. */
  type: string;
  text: string;
}

export interface ExportFormat<Plan, Result, Summary> {
  id: string;
  label: string;
  /** A format that holds charts is asynchronous, because it loads Observable Plot first. */
  files(plan: Plan, results: Result[], summary: Summary): ExportFile[] | Promise<ExportFile[]>;
}

const MAX_SLUG_LENGTH = 60;

export function slug(text: string): string {
  const words = text.toLowerCase().match(/[a-z0-9]+/g) ?? ['run'];
  return words.join('-').slice(0, MAX_SLUG_LENGTH);
}

type Cell = string | number | boolean | null | undefined;

export type Columns<Row> = Record<string, (row: Row) => Cell>;

/** A spreadsheet shows these integers as they are written, in any locale. */
const PLAIN_INTEGER = /^(?:0|-?[1-9]\d{0,10})$/;

/** Formulas, numbers, fractions and times start with a non-letter. Booleans and months do not. */
const SPREADSHEET_WOULD_PARSE =
  /^(?:\P{L}|(?:true|false)\s*$|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}[\s.,/-]*\d)/iu;

export function csvFile<Row>(name: string, rows: Row[], columns: Columns<Row>): ExportFile {
  const readers = Object.values(columns);
  const table = [Object.keys(columns), ...rows.map((row) => readers.map((read) => read(row)))];
  const text = Papa.unparse(
    table.map((cells) => cells.map(escapeCell)),
    { quotes: (cell: unknown) => typeof cell === 'string' },
  );
  // Without the byte order mark, Excel does not read UTF-8.
  return { name, type: 'text/csv', text: `\ufeff${text}\r\n` };
}

/** Text that a spreadsheet would run or rewrite gets one leading apostrophe. */
function escapeCell(cell: Cell): Cell {
  if (typeof cell === 'boolean') return Number(cell);
  if (typeof cell !== 'string' || PLAIN_INTEGER.test(cell)) return cell;
  return SPREADSHEET_WOULD_PARSE.test(cell) ? `'${cell}` : cell;
}

/** A setting's name as a command-line option, such as `budget-of`. */
export function flagOf(setting: string): string {
  return setting.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

/** Quotes a word for a POSIX shell, if it needs quoting. */
export function quoted(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
