import { printParseErrorCode, visit } from 'jsonc-parser';
import { badInput } from '../../../engine/fault.ts';
import type { TextFile } from '../../../reflection/text/decode.ts';
import { columnsFor } from './columns.ts';
import {
  atLine,
  checkCount,
  isRecord,
  LIMITS,
  linesOf,
  quoteAll,
  RecordTable,
  type Table,
} from './table.ts';

/** Where and why a text is not JSON. */
export class JsonError extends Error {
  readonly line: number;

  constructor(message: string, line: number) {
    super(message);
    this.line = line;
  }
}

interface JsonDocument {
  value: unknown;
  /** For each list at the top or just below it, the line on which each element starts. */
  lines: Map<unknown[], number[]>;
}

/** Unlike JSON.parse, this gives line numbers, keeps long integers, and stops at a limit. */
export function parseJson(name: string, text: string, firstLine = 1): JsonDocument {
  const root: unknown[] = [];
  const open: (unknown[] | Record<string, unknown>)[] = [root];
  const lines = new Map<unknown[], number[]>();
  let key = '';

  function add(value: unknown, line: number): void {
    const parent = open[open.length - 1];
    if (!Array.isArray(parent)) parent[key] = value;
    else checkCount(name, 'rows', parent.push(value));
    lines.get(parent as unknown[])?.push(firstLine + line);
  }

  function begin(container: unknown[] | Record<string, unknown>, line: number): void {
    if (open.length > LIMITS.depth) {
      const where = `${name}, line ${firstLine + line}`;
      throw badInput(`${where}: values nest more than ${LIMITS.depth} deep. Flatten them.`);
    }
    add(container, line);
    if (Array.isArray(container) && open.length <= 2) lines.set(container, []);
    open.push(container);
  }

  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line) => begin(Object.create(null), line),
      onArrayBegin: (_offset, _length, line) => begin([], line),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty: (property) => void (key = property),
      onLiteralValue(value, offset, length, line) {
        const isRounded = typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
        add(isRounded ? text.slice(offset, offset + length) : value, line);
      },
      onError(code, _offset, _length, line, column) {
        const cause = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
        const message = `This is not valid JSON: ${cause.toLowerCase()} at column ${column + 1}.`;
        throw new JsonError(message, firstLine + line);
      },
    },
    { allowTrailingComma: true },
  );
  return { value: root[0], lines };
}

/** Reads a list of rows, an object that holds one such list, or a single row. */
export function readJson(file: TextFile): Table {
  const { name } = file;
  const { value, lines } = parseDocument(file);
  const table = new RecordTable(name);
  const rows = Array.isArray(value) ? value : listWithin(name, value);
  if (!rows) table.add(atLine(name, 1), value);
  const starts = (rows && lines.get(rows)) ?? [];
  rows?.forEach((row, index) => {
    const place = atLine(name, starts[index]);
    const sharesLine = starts[index - 1] === place.line || starts[index + 1] === place.line;
    table.add(sharesLine ? { ...place, where: `${place.where}, item ${index + 1}` } : place, row);
  });
  return table.finish();
}

function parseDocument(file: TextFile): JsonDocument {
  try {
    return parseJson(file.name, file.text.trimEnd() || '[]');
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    throw badInput(`${file.name}, line ${error.line}: ${error.message} Correct it and try again.`);
  }
}

function listWithin(name: string, value: unknown): unknown[] | null {
  if (!isRecord(value)) return null;
  const keys = Object.keys(value);
  const isOneRow = columnsFor('input', keys).length > 0 && columnsFor('target', keys).length > 0;
  const lists = keys.filter((key) => Array.isArray(value[key]) && value[key].some(isRecord));
  if (isOneRow || lists.length === 0) return null;
  if (lists.length === 1) return value[lists[0]] as unknown[];
  throw badInput(`${name} holds several lists of rows: ${quoteAll(lists)}. Keep one in each file.`);
}

export function readJsonLines(file: TextFile): Table {
  const { name } = file;
  const table = new RecordTable(name);
  for (const [line, text] of linesOf(file.text)) {
    if (!text.trim()) continue;
    try {
      table.add(atLine(name, line), parseJson(name, text, line).value);
    } catch (error) {
      if (!(error instanceof JsonError)) throw error;
      table.reject(atLine(name, line), error.message);
    }
  }
  return table.finish();
}
