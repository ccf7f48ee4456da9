import * as v from 'valibot';
import type { Message } from '../../reflection/model.ts';
import { isRecord } from './records.ts';
import type { Table } from './table.ts';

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

/** Any cell as text, for a question, an answer or a preview. */
export function cellText(cell: unknown): string {
  if (cell === null || cell === undefined) return '';
  if (cell instanceof Date) return (cell.toJSON() ?? '').replace('T00:00:00.000Z', '');
  if (typeof cell !== 'object') return String(cell).trim();
  return JSON.stringify(cell, (_, part) => (typeof part === 'bigint' ? Number(part) : part));
}

/** The values of a cell that may hold several, with blank ones left out. */
export function cellList(cell: unknown, table: Table): string[] {
  const values = table.separator && typeof cell === 'string' ? (listIn(cell) ?? cell) : cell;
  return [values].flat().map(cellText).filter(Boolean);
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
