import { read, utils, type CellObject, type WorkSheet } from '@e965/xlsx';
import { DomUtils, parseDocument } from 'htmlparser2';
import { format, isDateFormat, isValidFormat } from 'numfmt';
import { badInput } from '../../../engine/fault.ts';
import { checkLength, type Block, type Contents } from './document.ts';
import { piecesOfTable, subscript, superscript } from './layout.ts';
import { damagedPackage, repack, type OfficePackage } from './office.ts';

export interface Sheet {
  name: string;
  /** The rows that are not empty, each with its number from 1. Empty columns are left out. */
  rows: { row: number; cells: string[] }[];
  /** The cells whose format hides digits. */
  rounded: { address: string; shown: string; value: string }[];
  /** The addresses of formulas that were saved without their results. */
  uncalculated: string[];
}

const MAX_CELLS = 5_000_000;
/** Many cells can share one long text, so the file's size does not bound this. */
const MAX_CHARACTERS = 200_000_000;

// Excel shows these two in the reader's own order of day and month, which the file does not hold.
const LOCAL_DATES = new Map([
  ['m/d/yy', 'yyyy-mm-dd'],
  ['m/d/yy h:mm', 'yyyy-mm-dd hh:mm'],
]);
const DAYS_FROM_1900_TO_1904 = 1462;
/**
 * The locale in a format such as [$€-407]. It only picks the sign, and must not turn 1,234 into
 * 1.234.
 */
const CURRENCY_LOCALE = /(\[\$[^\]-]+)-[\w-]+(?=\])/g;
const UNFORMATTED = /^(?:General|@)$|0E[-+]0/i;
const IN_FULL = new Intl.NumberFormat('en', { useGrouping: false, maximumSignificantDigits: 15 });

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

/** The visible sheets that hold anything, with each cell as Excel shows it. No formula is run. */
export function readSheets(name: string, workbook: OfficePackage): Sheet[] {
  try {
    const { SheetNames, Sheets, Workbook } = read(repack(workbook), {
      dense: true,
      cellNF: true,
      cellHTML: false,
      sheetStubs: true,
    });
    const spend = budgetFor(name);
    const date1904 = Workbook?.WBProps?.date1904 ?? false;
    return SheetNames.filter((_, at) => !Workbook?.Sheets?.[at]?.Hidden)
      .map((title) => sheetOf(title, Sheets[title], date1904, spend))
      .filter(({ rows }) => rows.length > 0);
  } catch (error) {
    throw damagedPackage(name, error);
  }
}

type Budget = (cells: number, characters?: number) => void;

function budgetFor(name: string): Budget {
  const left = { cells: MAX_CELLS, characters: MAX_CHARACTERS };
  return (cells, characters = 0) => {
    if ((left.cells -= cells) >= 0 && (left.characters -= characters) >= 0) return;
    throw badInput(
      `${name} has more than the limit of ${MAX_CELLS / 1e6} million cells or ${MAX_CHARACTERS / 1e6} million characters. Use a part of it.`,
    );
  };
}

function sheetOf(name: string, source: WorkSheet, date1904: boolean, spend: Budget): Sheet {
  const sheet: Sheet = { name, rows: [], rounded: [], uncalculated: [] };
  const filled = new Map<number, Map<number, string>>();
  const used = new Set<number>();
  // The arrays have holes, and a lone cell may stand a million rows down or 16,000 columns across.
  for (const [r, row] of entriesOf<CellObject[]>(source['!data'] ?? [])) {
    for (const [c, cell] of entriesOf(row)) {
      const address = (): string => utils.encode_cell({ r, c });
      if (cell.t === 'z' && cell.f) sheet.uncalculated.push(address());
      const shown = shownIn(cell, date1904);
      if (!shown) continue;
      if (isRounded(cell, shown)) {
        sheet.rounded.push({ address: address(), shown, value: IN_FULL.format(Number(cell.v)) });
      }
      filled.set(r, (filled.get(r) ?? new Map<number, string>()).set(c, shown));
      used.add(c);
    }
  }
  // A cell that is merged downwards belongs to each of its rows.
  for (const { s: first, e: last } of source['!merges'] ?? []) {
    const text = filled.get(first.r)?.get(first.c);
    if (!text) continue;
    spend(Math.abs(last.r - first.r));
    for (let r = first.r + 1; r <= last.r; r++) filled.get(r)?.set(first.c, text);
  }
  const columns = [...used].sort((a, b) => a - b);
  spend(filled.size * columns.length);
  for (const [r, texts] of filled) {
    for (const text of texts.values()) spend(0, text.length);
    sheet.rows.push({ row: r + 1, cells: columns.map((c) => texts.get(c) ?? '') });
  }
  return sheet;
}

function entriesOf<Item>(sparse: Item[]): [number, Item][] {
  return Object.entries(sparse).map(([index, item]) => [Number(index), item]);
}

function shownIn(
  { t: type, v: value, w: shown, r: xml, z }: CellObject,
  date1904: boolean,
): string {
  if (type === 'z' || value === undefined) return type === 'e' ? (shown ?? '') : '';
  if (type === 's') {
    const text = String(xml).includes('vertAlign') ? withScripts(String(xml)) : String(value);
    return text.replace(/\r\n?/g, '\n').trim();
  }
  if (typeof value !== 'number' || type !== 'n') return shown ?? String(value);
  // SheetJS gives no pattern for the first cell of some built-in formats, but does apply it.
  if (z === undefined && shown && Number(shown) !== value) return shown.trim();
  const written = String(z ?? 'General').replace(CURRENCY_LOCALE, '$1');
  const pattern = LOCAL_DATES.get(written) ?? written;
  // Excel shortens such a number to fit its column: 1099511627776 would be 1.09951E+12.
  if (UNFORMATTED.test(pattern) || !isValidFormat(pattern)) return IN_FULL.format(value);
  const isFrom1904 = date1904 && isDateFormat(pattern) && !/\[[hms]+\]/i.test(pattern);
  // SheetJS's own formatter gives up on such everyday formats as dd.mm.yyyy.
  return format(pattern, value + (isFrom1904 ? DAYS_FROM_1900_TO_1904 : 0)).trim();
}

/** Rich text, in which 10³ must not become 103. */
function withScripts(xml: string): string {
  const { getElementsByTagName: all, textContent } = DomUtils;
  return all('r', parseDocument(xml, { xmlMode: true })).reduce((before, run) => {
    const text = textContent(all('t', run));
    const place = all('vertAlign', run)[0]?.attribs.val;
    if (place === 'superscript') return before + superscript(text);
    return before + (place === 'subscript' ? subscript(text, before) : text);
  }, '');
}

function isRounded({ t: type, v: value, z }: CellObject, shown: string): boolean {
  const pattern = String(z ?? 'General');
  if (type !== 'n' || isDateFormat(pattern) || pattern.includes('/')) return false;
  const digits = (text: string): string => text.replace(/\D/g, '').replace(/^0+|0+$/g, '');
  return !digits(shown).includes(digits(IN_FULL.format(Number(value))));
}
