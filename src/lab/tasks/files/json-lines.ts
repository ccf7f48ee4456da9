import type { TextFile } from '../../../reflection/text/decode.ts';
import { JsonError, parseJson } from './json-value.ts';
import { RecordTable } from './records.ts';
import { atLine, linesOf, type Table } from './table.ts';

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
