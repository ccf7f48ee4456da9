import { codeOf, type SqlCell } from '../../../../reflection/tools/sql.ts';

export interface ResultTable {
  columns: string[];
  rows: SqlCell[][];
}

// Two ways of taking one average differ in their last binary digits.
const SIGNIFICANT_DIGITS = 10;
// Only tables built for the purpose have this many ways to pair their columns.
const MOST_PAIRINGS_TRIED = 5000;

/** Whether the query itself sorts its rows, and not just a subquery or a window within it. */
export function ordersRows(query: string): boolean {
  let depth = 0;
  for (const [token] of codeOf(query).matchAll(/[()]|\border\s+by\b/gi)) {
    if (token === '(') depth++;
    else if (token === ')') depth--;
    else if (depth === 0) return true;
  }
  return false;
}

/** Whether some order of `given`'s columns makes its rows those of `gold`. */
export function sameTable(given: ResultTable, gold: ResultTable, ordered: boolean): boolean {
  if (given.columns.length !== gold.columns.length) return false;
  if (given.rows.length !== gold.rows.length) return false;
  const goldColumns = columnsOf(gold);
  const signature = (keys: string[]): string => (ordered ? keys : keys.toSorted()).join('\n');
  let tried = 0;

  // Pairs one more column, and goes on only while the rows agree so far.
  function pairRest(free: string[][], givenRows: string[], goldRows: string[]): boolean {
    if (free.length === 0) return true;
    const nextGold = extend(goldRows, goldColumns[goldColumns.length - free.length]);
    const wanted = signature(nextGold);
    return free.some((column, index) => {
      if (++tried > MOST_PAIRINGS_TRIED) return false;
      const next = extend(givenRows, column);
      return signature(next) === wanted && pairRest(free.toSpliced(index, 1), next, nextGold);
    });
  }
  const blank = gold.rows.map(() => '');
  return pairRest(columnsOf(given), blank, blank);
}

/** The cells that both tables hold, as a share of the larger one, so that padding earns nothing. */
export function shareOfCells(given: ResultTable, gold: ResultTable): number {
  const [givenCells, goldCells] = [given.rows.flat(), gold.rows.flat()];
  const unmatched = new Map<string, number>();
  for (const key of goldCells.map(keyOf)) unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
  let matched = 0;
  for (const key of givenCells.map(keyOf)) {
    const left = unmatched.get(key) ?? 0;
    if (left === 0) continue;
    unmatched.set(key, left - 1);
    matched++;
  }
  return matched / Math.max(givenCells.length, goldCells.length, 1);
}

function columnsOf({ columns, rows }: ResultTable): string[][] {
  return columns.map((_, index) => rows.map((row) => keyOf(row[index])));
}

function extend(rows: string[], column: string[]): string[] {
  return rows.map((row, index) => row + column[index]);
}

/** A number equals its own text, as a year does whether it came from strftime or from a cast. */
function keyOf(cell: SqlCell): string {
  if (cell === null) return 'null';
  const isFraction = typeof cell === 'number' && !Number.isInteger(cell);
  return JSON.stringify(String(isFraction ? Number(cell.toPrecision(SIGNIFICANT_DIGITS)) : cell));
}
