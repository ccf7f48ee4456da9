import { badInput } from '../../../engine/fault.ts';
import type { TextFile } from '../../../reflection/text/decode.ts';
import { columnsFor } from './columns.ts';
import { JsonError, parseJson, type JsonDocument } from './json-value.ts';
import { isRecord, RecordTable } from './records.ts';
import { atLine, quoteAll, type Table } from './table.ts';

/** A list of rows, an object that holds one such list, or a single row. */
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
