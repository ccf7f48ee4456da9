import { checkCount, problemAt, type Place, type Table } from './table.ts';

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Gathers objects into a table. An object within a row gives columns such as "translation.de". */
export class RecordTable {
  readonly #table: Table;
  readonly #columns = new Set<string>();

  constructor(name: string) {
    this.#table = { name, columns: [], rows: [], problems: [], notices: [] };
  }

  add(place: Place, record: unknown): void {
    if (!isRecord(record)) {
      return this.reject(place, 'A row must be an object, as in {"question": …, "answer": …}.');
    }
    const cells = new Map<string, unknown>();
    for (const [key, value] of Object.entries(record)) {
      if (!isRecord(value) || value instanceof Date) cells.set(key, value);
      else for (const [inner, part] of Object.entries(value)) cells.set(`${key}.${inner}`, part);
    }
    for (const column of cells.keys()) this.#columns.add(column);
    this.#table.rows.push({ ...place, cells });
    this.#checkLimits();
  }

  reject(place: Place, message: string): void {
    this.#table.problems.push(problemAt(place, message));
    this.#checkLimits();
  }

  finish(): Table {
    return { ...this.#table, columns: [...this.#columns] };
  }

  #checkLimits(): void {
    const { name, rows, problems } = this.#table;
    checkCount(name, 'rows', rows.length + problems.length);
    checkCount(name, 'columns', this.#columns.size);
  }
}
