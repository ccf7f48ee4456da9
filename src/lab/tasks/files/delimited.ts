import Papa from 'papaparse';
import type { Sheet } from '../../../reflection/retrieval/documents/workbook.ts';
import type { TextFile } from '../../../reflection/text/decode.ts';
import { plural } from '../../../reflection/text/words.ts';
import { isKnownHeader } from './columns.ts';
import { checkCount, problemAt, type Place, type Table } from './table.ts';

interface Line {
  first: number;
  last: number;
  fields: string[];
  badQuotes: boolean;
}

interface Dialect {
  separator: string;
  /** Some tab-separated files never quote, and so leave quotation marks as they are. */
  quoted: boolean;
}

const SEPARATORS = [',', '\t', ';', '|'];
const SEPARATOR_LINE = /^"?sep=(.)"?[,;\t]*$/im;
// The header is looked for this far down, below any title.
const HEAD = { characters: 200_000, rows: 30 };
const MERGED =
  'A quotation mark seems to join several rows into one. Put quotation marks round its field ' +
  'and write it twice (""), or take the tabs out of the field.';

/** Reads CSV and TSV. With `header` false, the columns are called "1", "2" and so on. */
export function readDelimited(file: TextFile, header = true): Table {
  const whole = file.text.trimEnd();
  const declared = SEPARATOR_LINE.exec(whole.slice(0, whole.indexOf('\n')));
  const text = declared ? whole.slice(declared[0].length) : whole;
  const separator = declared?.[1] ?? findSeparator(text);
  const read = (quoted: boolean): Table =>
    tableOf(file.name, parse(file.name, text, { separator, quoted }), separator, header);
  const table = read(true);
  // Rows that only seem merged could be read either way, so they stay reported.
  if (separator !== '\t' || table.problems.every(({ message }) => message === MERGED)) return table;
  const unquoted = read(false);
  const isRegular = unquoted.rows.every(({ cells }) => cells.size === unquoted.columns.length);
  return isRegular && unquoted.problems.length === 0 ? unquoted : table;
}

/** A sheet is read as the CSV file that it would be saved as, and its places are called rows. */
export function tableOfSheet(name: string, rows: Sheet['rows'], header: boolean): Table {
  checkCount(name, 'rows', rows.length - HEAD.rows);
  checkCount(name, 'columns', rows[0]?.cells.length ?? 0);
  const lines = rows.map(({ row, cells }) => ({
    first: row,
    last: row,
    fields: cells,
    badQuotes: false,
  }));
  return { ...tableOf(name, lines, ',', header, 'row'), isSheet: true };
}

export function hasKnownHeader(rows: Sheet['rows']): boolean {
  return rows.slice(0, HEAD.rows).some(({ cells }) => knownNames(cells) > 1);
}

/** The separator that shows a known header, or else the one that splits most rows alike. */
function findSeparator(text: string): string {
  const start = text.trimStart().slice(0, HEAD.characters);
  const ranked = SEPARATORS.map((separator) => {
    const lines: Line[] = [];
    eachLine(start, { separator, quoted: true }, (line) => lines.push(line) < HEAD.rows);
    const header = lines[findHeader(lines)]?.fields ?? [];
    const split = header.length > 1 ? lines.filter((l) => l.fields.length === header.length) : [];
    return { separator, known: knownNames(header), even: split.length };
  });
  return ranked.sort((a, b) => b.known - a.known || b.even - a.even)[0].separator;
}

/** The first row that has the most known names, or else the first that is as full as most. */
function findHeader(lines: Line[]): number {
  const head = lines.slice(0, HEAD.rows).map(({ fields }) => fields);
  const known = head.map((fields) => Math.min(knownNames(fields), 2));
  if (known.includes(2)) return known.indexOf(2);
  const widths = head.map((fields) => fields.filter(Boolean).length);
  const usual = widths.toSorted((a, b) => a - b)[Math.floor(widths.length / 2)];
  return widths.findIndex((width) => width >= Math.min(usual, 2));
}

function knownNames(fields: string[]): number {
  return fields.length > 1 ? fields.filter(isKnownHeader).length : 0;
}

function parse(name: string, text: string, dialect: Dialect): Line[] {
  const lines: Line[] = [];
  eachLine(text, dialect, (line) => {
    checkCount(name, 'rows', lines.push(line) - HEAD.rows);
    checkCount(name, 'columns', line.fields.length);
    return true;
  });
  return lines;
}

/** Visits each row that holds anything, for as long as `visit` returns true. */
function eachLine(text: string, dialect: Dialect, visit: (line: Line) => boolean): void {
  const source = dialect.quoted ? withoutPaddedQuotes(text, dialect.separator) : text;
  let first = 1;
  Papa.parse<string[]>(source, {
    delimiter: dialect.separator,
    newline: '\n',
    // Fast mode gives quotation marks no meaning.
    fastMode: !dialect.quoted,
    step({ data, errors }, parser) {
      const last = data.reduce((line, field) => line + field.split('\n').length - 1, first);
      const fields = data.map((field) => field.trim());
      const line = { first, last, fields, badQuotes: errors.length > 0 };
      first = last + 1;
      if (fields.some(Boolean) && !visit(line)) parser.abort();
    },
  });
}

/** People type `a, "b, c"`, where a parser wants the quotation mark straight after the comma. */
function withoutPaddedQuotes(text: string, separator: string): string {
  const edge = `[\\n\\u{${separator.charCodeAt(0).toString(16)}}]`;
  // An unbounded repeat would overflow the matcher's stack on a cell with millions of marks.
  const quoted = '(?:"[^"]*"){1,100000}';
  const quotedField = new RegExp(`(^|${edge})[ \\u00a0]*(${quoted})(?=\\s*(?:${edge}|$))`, 'gu');
  return / "/.test(text) ? text.replace(quotedField, '$1$2') : text;
}

function tableOf(
  name: string,
  lines: Line[],
  separator: string,
  hasHeader: boolean,
  unit: 'line' | 'row' = 'line',
): Table {
  const table: Table = { name, columns: [], rows: [], problems: [], notices: [], separator };
  if (lines.length === 0) return table;
  const start = hasHeader ? findHeader(lines) : 0;
  const { fields: top } = lines[start];
  // Blank headers at the end are padding, and must not hide a row with too many fields.
  const header = hasHeader ? top.slice(0, top.findLastIndex(Boolean) + 1) : top;
  const columns = (table.columns = nameColumns(hasHeader ? header : header.map(() => '')));
  if (start > 0) {
    const above = plural(start, 'row');
    table.notices.push(
      `The header is on ${unit} ${lines[start].first}; ${above} above it left out.`,
    );
  }
  for (const line of lines.slice(hasHeader ? start + 1 : 0)) {
    const merged = separator === '\t' && seemsMerged(line, header.length);
    const place = placeOf(name, line, merged || line.badQuotes, unit);
    const fault = merged
      ? MERGED
      : problemIn(line, header.length, unit === 'line' ? separator : null);
    if (fault) table.problems.push(problemAt(place, fault));
    else if (hasHeader && header.every((field, index) => field === line.fields[index])) {
      table.notices.push(`The header is repeated on ${place.where}, and was left out there.`);
    } else {
      const fields = line.fields.slice(0, columns.length);
      table.rows.push({ ...place, cells: new Map(fields.map((text, i) => [columns[i], text])) });
    }
  }
  return table;
}

/** A blank header takes its position as its name, and a repeated one takes it as a suffix. */
function nameColumns(header: string[]): string[] {
  const taken = new Set<string>();
  return header.map((field, index) => {
    let name = field || `${index + 1}`;
    while (taken.has(name)) name = `${name} (column ${index + 1})`;
    taken.add(name);
    return name;
  });
}

function placeOf(file: string, { first, last }: Line, inFull: boolean, unit: string): Place {
  const until = inFull && last > first ? ` to ${unit} ${last}` : '';
  return { file, line: first, where: `${unit} ${first}${until}` };
}

/** Whether a tab-separated row that spans lines starts and ends with what could be a whole row. */
function seemsMerged({ first, last, fields, badQuotes }: Line, width: number): boolean {
  if (badQuotes || first === last) return false;
  const lines = fields.join('\t').split('\n');
  return [lines[0], lines[lines.length - 1]].every((line) => {
    const parts = line.split('\t');
    return parts.length >= width && parts.filter(Boolean).length > 1;
  });
}

function problemIn(
  { fields, badQuotes }: Line,
  width: number,
  separator: string | null,
): string | null {
  if (badQuotes) {
    return 'A quotation mark is left open or stands alone. Close it, or write it twice ("").';
  }
  if (!fields.slice(width).some(Boolean)) return null;
  if (!separator)
    return 'A cell stands to the right of the last header. Give every column a header.';
  return (
    `The row has ${fields.findLastIndex(Boolean) + 1} fields, and the header has ${width}. ` +
    `Put quotation marks round any field that holds ${JSON.stringify(separator)}, ` +
    'or give every column a header.'
  );
}
