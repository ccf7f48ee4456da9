// The table that every file format is read into, with its limits, its cells and its messages.
import * as v from 'valibot';
import { badInput } from '../../../engine/fault.ts';
import type { Message } from '../../../engine/model.ts';

export interface SourceFile {
  /** A name, or a path with forward slashes. */
  name: string;
  bytes: Uint8Array;
}

export interface Place {
  file: string;
  /** From 1. In a sheet or in Parquet, which have no lines, the row's number. */
  line: number;
  /** For messages: "line 4", "lines 4 to 6" or "row 4". */
  where: string;
}

export interface Row extends Place {
  cells: Map<string, unknown>;
}

/** Why a row is not among the questions. */
export interface Problem extends Place {
  message: string;
}

/** A file as it was read, before any column has a meaning. */
export interface Table {
  name: string;
  columns: string[];
  rows: Row[];
  problems: Problem[];
  notices: string[];
  /** Set where the file was CSV or the like, so that every cell is text. */
  separator?: string;
  /** A sheet of a workbook, which counts as comma-separated. */
  isSheet?: boolean;
  /** The names that the file gives to the numbers 0, 1 ... of a column. */
  labels?: Map<string, string[]>;
  /** The language that the file's name gives to its answers. */
  language?: string;
}

export const LIMITS = { bytes: 200 * 2 ** 20, rows: 200_000, columns: 2000, depth: 64 };

/** Throws if a file is too large. Call it before reading, wherever the size is known. */
export function checkSize(name: string, bytes: number): void {
  if (bytes <= LIMITS.bytes) return;
  const megabytes = (size: number): string => `${Math.ceil(size / 2 ** 20)} MB`;
  throw badInput(
    `${name} holds ${megabytes(bytes)}, and the limit is ${megabytes(LIMITS.bytes)}. Use a part of it.`,
  );
}

export function checkCount(name: string, what: 'rows' | 'columns', count: number): void {
  if (count <= LIMITS[what]) return;
  const limit = LIMITS[what].toLocaleString('en');
  throw badInput(`${name} has more than the limit of ${limit} ${what}. Use a part of it.`);
}

/** Yields numbered lines one at a time, so that a limit is reached before all are in memory. */
export function* linesOf(text: string): Generator<[line: number, text: string]> {
  for (let line = 1, start = 0; start < text.length; line++) {
    const found = text.indexOf('\n', start);
    const end = found < 0 ? text.length : found;
    yield [line, text.slice(start, end)];
    start = end + 1;
  }
}

export function atLine(file: string, line: number): Place {
  return { file, line, where: `line ${line}` };
}

export function problemAt({ file, line, where }: Place, message: string): Problem {
  return { file, line, where, message };
}

export function describeProblem({ file, where, message }: Problem): string {
  return `${file}, ${where}: ${message}`;
}

const LISTED_ROWS = 20;

/** Cuts a list of messages to its first few, and says how many more there are. */
export function truncateList(lines: readonly string[]): string[] {
  const rest = lines.length - LISTED_ROWS;
  if (rest <= 0) return [...lines];
  return [...lines.slice(0, LISTED_ROWS), `And ${rest.toLocaleString('en')} more.`];
}

const LISTED = 12;
const QUOTED_CHARACTERS = 60;

/** Text from a file, made safe and short for a message. */
export function quote(text: string): string {
  const start = text.slice(0, QUOTED_CHARACTERS);
  return JSON.stringify(start === text ? text : `${start}…`);
}

export function quoteAll(texts: readonly string[], max = LISTED): string {
  const rest = texts.length > max ? ` and ${texts.length - max} more` : '';
  return texts.slice(0, max).map(quote).join(', ') + rest;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Gathers objects into a table. An object within a row gives columns such as "translation.de". */
export class RecordTable {
  readonly #table: Table;
  readonly #columns = new Set<string>();

  constructor(name: string) {
    this.#table = { name, columns: [], rows: [], problems: [], notices: [] };
  }

  add(place: Place, record: unknown): void {
    if (!isRecord(record)) {
      return this.reject(place, 'A row must be an object, as in {"question": …, "answer": …}.');
    }
    const cells = new Map<string, unknown>();
    for (const [key, value] of Object.entries(record)) {
      if (!isRecord(value) || value instanceof Date) cells.set(key, value);
      else for (const [inner, part] of Object.entries(value)) cells.set(`${key}.${inner}`, part);
    }
    for (const column of cells.keys()) this.#columns.add(column);
    this.#table.rows.push({ ...place, cells });
    this.#checkLimits();
  }

  reject(place: Place, message: string): void {
    this.#table.problems.push(problemAt(place, message));
    this.#checkLimits();
  }

  finish(): Table {
    return { ...this.#table, columns: [...this.#columns] };
  }

  #checkLimits(): void {
    const { name, rows, problems } = this.#table;
    checkCount(name, 'rows', rows.length + problems.length);
    checkCount(name, 'columns', this.#columns.size);
  }
}

/** Why one row cannot be a question. The rest of the file is still read. */
export class BadRow extends Error {}

const PartsSchema = v.pipe(
  v.array(v.object({ type: v.literal('text'), text: v.string() })),
  v.transform((parts) => parts.map(({ text }) => text).join('\n')),
);
const MessagesSchema = v.array(
  v.object({
    role: v.picklist(['system', 'user', 'assistant']),
    content: v.union([v.string(), PartsSchema]),
  }),
);
const JsonListSchema = v.pipe(v.string(), v.parseJson(), v.array(v.string()), v.nonEmpty());
// How pandas writes a list of strings into a cell.
const PYTHON_STRING = /'([^'\\]*)'|"([^"\\]*)"/g;
// What a spreadsheet writes for a broken formula, or for a column too narrow to show its value.
const SHEET_ERROR =
  /^(?:#(?:N\/A|NAME\?|(?:DIV\/0|REF|VALUE|NUM|NULL|SPILL|CALC|ERROR)!)|#{4,}|Err:\d{3})$/;

/** Any cell as text, for a question, an answer or a preview. */
export function cellText(cell: unknown): string {
  if (cell === null || cell === undefined) return '';
  if (cell instanceof Date) return (cell.toJSON() ?? '').replace('T00:00:00.000Z', '');
  if (typeof cell !== 'object') return String(cell).trim();
  return JSON.stringify(cell, (_, part) => (typeof part === 'bigint' ? Number(part) : part));
}

/** The values of a cell that may hold several, each in its place. An empty cell is one blank. */
export function cellValues(cell: unknown, table: Table): string[] {
  const values = table.separator && typeof cell === 'string' ? (listIn(cell) ?? cell) : cell;
  return [values].flat().map(cellText);
}

/** The values of a cell, without blank ones. A spreadsheet error is not a value. */
export function cellList(cell: unknown, table: Table): string[] {
  return isSheetError(cell) ? [] : cellValues(cell, table).filter(Boolean);
}

export function checkSheetError(cell: unknown, column: string): void {
  if (!isSheetError(cell)) return;
  throw new BadRow(
    `The column ${quote(column)} holds the spreadsheet error ${quote(cell)}. ` +
      'Correct the formula or widen the column, and save the file again.',
  );
}

function isSheetError(cell: unknown): cell is string {
  return typeof cell === 'string' && SHEET_ERROR.test(cell.trim());
}

function listIn(text: string): string[] | null {
  if (!text.startsWith('[')) return null;
  const json = v.safeParse(JsonListSchema, text);
  if (json.success) return json.output;
  const isPython = /^\[\0[\0,\s]*\]$/.test(text.replace(PYTHON_STRING, '\0'));
  return isPython ? [...text.matchAll(PYTHON_STRING)].map(([, a, b]) => a ?? b) : null;
}

/** The turns of a cell that holds a conversation, or null if it holds something else. */
export function cellMessages(cell: unknown): Message[] | null {
  if (!Array.isArray(cell) || !cell.some(isRecord)) return null;
  const parsed = v.safeParse(MessagesSchema, cell);
  if (!parsed.success) {
    throw new BadRow('Each message needs text and the role "system", "user" or "assistant".');
  }
  if (parsed.output.at(-1)?.role === 'user') return parsed.output;
  throw new BadRow('The last message must be from the user, for the model to answer it.');
}
