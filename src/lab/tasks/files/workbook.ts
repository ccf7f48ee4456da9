import { badInput } from '../../../engine/fault.ts';
import { openPackage } from '../../../reflection/retrieval/documents/office.ts';
import { readSheets, type Sheet } from '../../../reflection/retrieval/documents/workbook.ts';
import { plural } from '../../../reflection/text/words.ts';
import { hasKnownHeader, tableOfSheet } from './delimited.ts';
import { quote, quoteAll, type SourceFile, type Table } from './table.ts';

/** Reads the first sheet that has a header of known names, or else the first that holds anything. */
export async function readWorkbook({ name, bytes }: SourceFile, header = true): Promise<Table> {
  const workbook = await openPackage(name, bytes);
  if (workbook?.kind !== 'excel') {
    throw badInput(`${name} is not an Excel workbook. Save the questions as .xlsx or CSV.`);
  }
  const sheets = readSheets(name, workbook);
  if (sheets.length === 0) return tableOfSheet(name, [], header);
  const sheet = sheets.find(({ rows }) => hasKnownHeader(rows)) ?? sheets[0];
  const others = sheets.filter((other) => other !== sheet).map((other) => other.name);
  const table = tableOfSheet(name, sheet.rows, header);
  return { ...table, notices: [...noticesOf(sheet, others), ...table.notices] };
}

function noticesOf({ name, rounded, uncalculated }: Sheet, others: string[]): string[] {
  const notices: string[] = [];
  if (others.length > 0) {
    notices.push(
      `The sheet ${quote(name)} was read, and not ${quoteAll(others)}. To use another, save it as a file of its own.`,
    );
  }
  if (rounded.length > 0) {
    const [{ address, shown, value }] = rounded;
    notices.push(
      `The sheet rounds ${plural(rounded.length, 'number')}, read as shown: ${address} holds ${value} and is read as ${quote(shown)}. To use every digit, format such cells as General.`,
    );
  }
  if (uncalculated.length > 0) {
    notices.push(
      `No result was saved for ${plural(uncalculated.length, 'formula')}, as in ${uncalculated[0]}. Open the file in a spreadsheet, and save it again.`,
    );
  }
  return notices;
}
