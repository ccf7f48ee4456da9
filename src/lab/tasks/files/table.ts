import { badInput } from '../../../engine/fault.ts';

export interface SourceFile {
  /** A name, or a path with forward slashes. */
  name: string;
  bytes: Uint8Array;
}

export interface Place {
  file: string;
  /** From 1. In a sheet or in Parquet, which have no lines, the row's number. */
  line: number;
  /** For the person: "line 4", "lines 4 to 6" or "row 4". */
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

/** Call it before reading, wherever the size is known. */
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

/** Lines with their numbers, one at a time, so that a limit is met before all are held. */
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

/** The first few lines about rows, and how many more there are. */
export function firstLines(lines: readonly string[]): string[] {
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

export function quoteAll(texts: readonly string[], most = LISTED): string {
  const rest = texts.length > most ? ` and ${texts.length - most} more` : '';
  return texts.slice(0, most).map(quote).join(', ') + rest;
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
