import type { Transaction } from 'dexie';
import { withoutFormOnlyPreference } from '../lab/tuning/preference.ts';
import type { Row as TuningRow } from '../lab/tuning/row.ts';

type Row = Record<string, unknown>;

/**
 * By database version and table, what an older row becomes, or null to delete it. Its key must
 * stay. Each takes one row, because backups stream through the same functions.
 */
export const MIGRATIONS: Record<number, Record<string, (row: Row) => Row | null>> = {
  // A better form no longer counts as a better answer. Facts are derived again from their traces.
  6: {
    traceFacts: () => null,
    tuningRows: (row) => ({ ...withoutFormOnlyPreference(row as unknown as TuningRow) }),
  },
};

/** Brings the stored rows up to `version`, from the one before it. */
export async function migrateTables(transaction: Transaction, version: number): Promise<void> {
  for (const [table, migrate] of Object.entries(MIGRATIONS[version])) {
    await transaction
      .table(table)
      .toCollection()
      .modify((row: Row, place: { value?: Row }) => {
        const migrated = migrate(row);
        if (migrated) place.value = migrated;
        else delete place.value;
      });
  }
}

/** Brings a backup's row from database version `from` up to the current one. */
export function migrateRow(table: string, row: Row, from: number): Row | null {
  return Object.entries(MIGRATIONS).reduce<Row | null>(
    (migrated, [version, tables]) =>
      migrated && Number(version) > from && Object.hasOwn(tables, table)
        ? tables[table](migrated)
        : migrated,
    row,
  );
}
