/** Text that a page draws in one go. `y` is its baseline, and grows down the page. */
export interface Run {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
}

export type Line = Run;

// All in font sizes.
const SAME_BASELINE = 0.5;
const WORD_GAP = 0.15;
const GUTTER = 1;
const SAME_MARGIN = 2;

const LEAST_COLUMN_ROWS = 3;
const LEAST_PROSE_WORDS = 5;

/**
 * A page's lines in reading order. Most programs draw them in that order; some draw straight across
 * the columns, which is undone here for prose, and not for a table.
 */
export function linesOf(runs: Run[]): Line[] {
  const lines: Line[] = [];
  const rows = rowsOf(runs);
  for (let at = 0; at < rows.length;) {
    let end = at + 1;
    while (end < rows.length && continuesColumns(rows[at], rows[end - 1], rows[end])) end++;
    const stretch = rows.slice(at, end);
    const columns = rows[at].map((top) => stretch.flat().filter((cell) => isUnder(top, cell)));
    const isProse = columns.length > 1 && columns.every(isProseColumn);
    lines.push(...(isProse ? columns.flat() : stretch.map(joined)));
    at = end;
  }
  return lines;
}

/** Each row is cut into cells at its wide gaps. */
function rowsOf(runs: Run[]): Run[][] {
  const rows: Run[][] = [];
  let spaced = false;
  for (const run of runs) {
    if (!run.text.trim()) {
      spaced ||= run.text !== '';
      continue;
    }
    const cell = rows.at(-1)?.at(-1);
    const size = Math.max(run.size, cell?.size ?? 0);
    const gap = cell ? run.x - cell.x - cell.width : 0;
    if (!cell || Math.abs(run.y - cell.y) > SAME_BASELINE * size) rows.push([{ ...run }]);
    else if (gap > GUTTER * size) rows.at(-1)!.push({ ...run });
    else {
      cell.text += (spaced || gap > WORD_GAP * size ? ' ' : '') + run.text;
      Object.assign(cell, { width: run.x + run.width - cell.x, size });
    }
    spaced = false;
  }
  return rows;
}

function continuesColumns(tops: Run[], above: Run[], row: Run[]): boolean {
  const fits = (cell: Run): boolean => tops.filter((top) => isUnder(top, cell)).length === 1;
  return tops.length > 1 && row[0].y > above[0].y && row.every(fits);
}

function isUnder(top: Run, cell: Run): boolean {
  return Math.abs(cell.x - top.x) <= SAME_MARGIN * top.size;
}

function isProseColumn(cells: Run[]): boolean {
  const long = cells.filter(({ text }) => text.split(' ').length >= LEAST_PROSE_WORDS);
  return long.length >= Math.max(LEAST_COLUMN_ROWS, cells.length / 2);
}

function joined(cells: Run[]): Line {
  const [first, last] = [cells[0], cells.at(-1)!];
  const text = cells.map((cell) => cell.text).join(' ');
  return { ...first, text, width: last.x + last.width - first.x };
}
