import * as v from 'valibot';
import type { Message } from '../../../engine/model.ts';
import { isRecord } from './records.ts';
import { quote, type Table } from './table.ts';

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

/** The values of a cell, without blank ones. A spreadsheet's error is no value. */
export function cellList(cell: unknown, table: Table): string[] {
  return isSheetError(cell) ? [] : cellValues(cell, table).filter(Boolean);
}

export function refuseSheetError(cell: unknown, column: string): void {
  if (!isSheetError(cell)) return;
  throw new BadRow(
    `The column ${quote(column)} holds the spreadsheet error ${quote(cell)}. ` +
      'Mend the formula or widen the column, and save the file again.',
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
