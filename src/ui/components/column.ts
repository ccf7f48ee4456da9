import type { Interval } from '../../lab/statistics.ts';

/** One measure in a table of figures. */
export interface Column<Row, Opens> {
  heading: string;
  help: string;
  /** Null where the measure does not apply to the row. */
  figure(row: Row): string | null;
  interval?(row: Row): string;
  /** The items that its numbers open. */
  opens: Opens;
}

export function range({ low, high }: Interval, format: (share: number) => string): string {
  return `${format(low)} to ${format(high)}`;
}

export function where<T>(applies: boolean, ...entries: T[]): T[] {
  return applies ? entries : [];
}
