import { Dexie } from 'dexie';
import manifest from '../../../package.json' with { type: 'json' };
import { badInput, Fault } from '../../engine/fault.ts';
import { db } from '../database.ts';
import { migrateRow } from '../migrations.ts';
import { runningIds } from '../runs/runs.ts';
import { isAnyTraceLive } from '../traces.ts';
import { BackupReader, BackupWriter, type BackupHeader, type Entry } from './file.ts';
import { LOCAL_KEYS, LOCAL_TABLE, RowChecker, type RowCounts } from './rows.ts';

/** Hears the share of a job that is done. */
type Progress = (share: number) => void;

/** A file that has been read to its end and found sound. */
export interface CheckedBackup extends BackupHeader {
  file: File;
  checksum: string;
  counts: RowCounts;
}

/** Every table as it stands at one moment: whatever any tab writes meanwhile waits. */
export async function writeBackup(onProgress?: Progress): Promise<File> {
  const now = new Date();
  const header = { database: db.verno, appVersion: manifest.version, createdAt: now.getTime() };
  const writer = new BackupWriter(header);
  await db.transaction('r', db.tables, async () => {
    const counts = await Promise.all(db.tables.map((table) => table.count()));
    const total = counts.reduce((sum, count) => sum + count);
    let done = 0;
    for (const table of db.tables) {
      await table.each((row) => {
        writer.add({ table: table.name, row });
        onProgress?.(++done / total);
      });
    }
  });
  for (const entry of localEntries()) writer.add(entry);
  // Sweden writes a date as ISO does, and this one is in the person's own time zone.
  return new File([writer.finish()], `second-thought-${now.toLocaleDateString('sv')}.backup`);
}

/** What a restore would replace. */
export async function countStored(): Promise<RowCounts> {
  const counts = db.tables.map(async (table) => [table.name, await table.count()]);
  return { ...Object.fromEntries(await Promise.all(counts)), [LOCAL_TABLE]: localEntries().length };
}

/** Reads the whole file and checks every row. It stores nothing. */
export async function checkBackup(file: File, onProgress?: Progress): Promise<CheckedBackup> {
  const reader = new BackupReader(file);
  const header = await reader.header(db.verno);
  const checker = new RowChecker(file);
  for (let entries; (entries = await reader.next());) {
    for (const entry of migrated(entries, header)) checker.check(entry);
    onProgress?.(reader.bytesRead / file.size);
  }
  return { ...header, file, checksum: reader.checksum!, counts: checker.finish() };
}

/** Puts a backup in place of all that is stored. If it rejects, nothing has changed. */
export async function restoreBackup(backup: CheckedBackup, onProgress?: Progress): Promise<void> {
  const { file } = backup;
  await refuseIfBusy();
  const reader = new BackupReader(file);
  await reader.header(db.verno);
  const localBefore = localEntries();
  try {
    await db.transaction('rw', db.tables, async () => {
      await Promise.all(db.tables.map((table) => table.clear()));
      const local: Entry[] = [];
      for (let entries; (entries = await Dexie.waitFor(reader.next()));) {
        for (const [table, some] of byTable(migrated(entries, backup))) {
          if (table === LOCAL_TABLE) local.push(...some);
          else await db.table(table).bulkAdd(some.map(({ row }) => row));
        }
        onProgress?.(reader.bytesRead / file.size);
      }
      // With the same checksum, these are the rows that were checked.
      if (reader.checksum !== backup.checksum) {
        throw badInput(`${file.name} has changed since you chose it. Choose it again.`);
      }
      // Work that began meanwhile is waiting to write, and would do so into the restored data.
      await Dexie.waitFor(refuseIfBusy());
      setLocalEntries(local);
    });
  } catch (error) {
    setLocalEntries(localBefore);
    if (!String(error).includes('QuotaExceededError')) throw error;
    const message = `This browser has no room for ${file.name}. Delete a model or free some disk space, then try again.`;
    throw new Fault('storage-full', message, { cause: error });
  }
}

function migrated(entries: Entry[], { database }: BackupHeader): Entry[] {
  return entries.flatMap(({ table, row: old }) => {
    const row = migrateRow(table, old, database);
    return row ? { table, row } : [];
  });
}

function byTable(entries: Entry[]): Map<string, Entry[]> {
  const groups = new Map(entries.map(({ table }) => [table, [] as Entry[]]));
  for (const entry of entries) groups.get(entry.table)!.push(entry);
  return groups;
}

function localEntries(): Entry[] {
  return LOCAL_KEYS.toSorted().flatMap((key) => {
    const value = localStorage.getItem(key);
    return value === null ? [] : { table: LOCAL_TABLE, row: { key, value } };
  });
}

function setLocalEntries(entries: Entry[]): void {
  for (const key of LOCAL_KEYS) localStorage.removeItem(key);
  for (const { row } of entries) localStorage.setItem(String(row.key), String(row.value));
}

async function refuseIfBusy(): Promise<void> {
  if (await isAnyTraceLive()) {
    throw badInput(
      'A reply is being written, here or in another tab. Let it end or stop it first.',
    );
  }
  if ((await runningIds()).length > 0) {
    throw badInput('An experiment or a probe is running, here or in another tab. Pause it first.');
  }
}
