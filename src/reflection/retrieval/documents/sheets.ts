import type { Block } from '../split.ts';
import type { OfficePackage } from './office/package.ts';
import { readSheets } from './office/workbook.ts';
import { checkLength, type Contents } from './document.ts';
import { piecesOfTable } from './layout.ts';

/** Each sheet is a table under the sheet's name. */
export function readWorkbook(name: string, workbook: OfficePackage): Contents {
  const sheets = readSheets(name, workbook);
  const blocks: Block[] = [];
  let characters = 0;
  for (const { name: heading, rows } of sheets) {
    for (const { text, first } of piecesOfTable(rows.map(({ cells }) => cells))) {
      checkLength(name, (characters += text.length));
      blocks.push({ text, heading, row: rows[first].row });
    }
  }
  const stale = sheets.find(({ uncalculated }) => uncalculated.length > 0);
  if (!stale) return { blocks };
  const warning = `Some formulas were saved without their results, as in ${stale.uncalculated[0]} of “${stale.name}”. Open the file in a spreadsheet, and save it again.`;
  return { blocks, warning };
}
