import { selectionOf } from './difficulty.ts';
import { chosenIn, type Row } from './row.ts';

/** The ways to count or list the rows of a data set. */
export const ROW_VIEWS = {
  rows: { label: 'All rows', has: (row: Row) => !row.dropped },
  revised: { label: 'Revised', has: (row: Row) => !row.dropped && row.improved !== null },
  better: {
    label: 'Known to be better',
    has: (row: Row) => !row.dropped && chosenIn(row) !== null,
  },
  unconfirmed: {
    label: 'Revised, not confirmed',
    has: (row: Row) => !row.dropped && row.improved !== null && chosenIn(row) === null,
  },
  scored: { label: 'Scored', has: (row: Row) => !row.dropped && row.scores !== undefined },
  selected: {
    label: 'Selected by IFD',
    has: (row: Row) => !row.dropped && selectionOf(row) === 'selected',
  },
  dropped: { label: 'Dropped', has: (row: Row) => row.dropped === true },
};
export type RowView = keyof typeof ROW_VIEWS;

export function countRows(rows: Row[]): Record<RowView, number> {
  const counts = Object.entries(ROW_VIEWS).map(([view, { has }]) => [
    view,
    rows.filter(has).length,
  ]);
  return Object.fromEntries(counts);
}
