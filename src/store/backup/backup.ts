import { cmp, Dexie } from 'dexie';
import * as v from 'valibot';
import manifest from '../../../package.json' with { type: 'json' };
import { badInput, Fault } from '../../engine/fault.ts';
import { findTreeFault, type TreeNode } from '../chat/transfer.ts';
import { db, type ChatMessage, type StageRow } from '../database.ts';
import { migrateRow } from '../migrations.ts';
import { runningIds } from '../runs/runs.ts';
import { isAnyTraceLive } from '../traces.ts';
import {
  BackupReader,
  BackupWriter,
  damagedBackup,
  type BackupHeader,
  type Entry,
} from './file.ts';
import { LOCAL_KEYS, LOCAL_TABLE, ROW_SCHEMAS } from './rows.ts';

/** Receives the fraction of the work that is done. */
type Progress = (share: number) => void;

/** The number of rows in each table. A table that is left out has none. */
type RowCounts = Partial<Record<string, number>>;

/** A backup that has been read to its end and found valid. */
export interface CheckedBackup extends BackupHeader {
  file: File;
  checksum: string;
  counts: RowCounts;
}

/** Writes a snapshot of every table. Writes from any tab wait until it is done. */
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
  // The Swedish locale gives an ISO date in the user's own time zone.
  return new File([writer.finish()], `second-thought-${now.toLocaleDateString('sv')}.backup`);
}

/** Counts the rows that a restore would replace. */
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

/** Replaces all that is stored with the backup. If it rejects, nothing has changed. */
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
      // An equal checksum proves that these are the rows that were checked.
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

/**
 * Checks a backup's rows as they stream past. A dangling reference passes, since a full disk can
 * leave one in a real database. What the app could not show, or would hang on, is refused.
 */
class RowChecker {
  private readonly file: File;
  private readonly counts: RowCounts = {};
  private readonly lastKeys = new Map<string, unknown>();
  private readonly messages: TreeNode[] = [];
  private trace = { id: '', stages: [] as TreeNode[] };

  constructor(file: File) {
    this.file = file;
  }

  check({ table, row }: Entry): void {
    if (!Object.hasOwn(ROW_SCHEMAS, table)) this.refuse('it has a table that is not the app’s');
    const place = `row ${(this.counts[table] = (this.counts[table] ?? 0) + 1)} of ${table}`;
    const fault = faultIn({ table, row });
    if (fault) this.refuse(`${place} ${fault}`);

    // Rows are written in the order of their keys, so a repeat is found without keeping them all.
    const keyPath = table === LOCAL_TABLE ? 'key' : db.table(table).schema.primKey.keyPath!;
    const key = Dexie.getByKeyPath(row, keyPath);
    if (this.lastKeys.has(table) && cmp(this.lastKeys.get(table), key) >= 0) {
      this.refuse(`${place} is repeated or out of order`);
    }
    this.lastKeys.set(table, key);

    if (table === 'messages') this.messages.push(nodeOf(row as unknown as ChatMessage));
    if (table === 'stages') this.addStage(row as unknown as StageRow);
  }

  finish(): RowCounts {
    this.checkTree('stage', this.trace.stages);
    this.checkTree('message', this.messages);
    return this.counts;
  }

  private addStage(stage: StageRow): void {
    if (stage.traceId !== this.trace.id) {
      this.checkTree('stage', this.trace.stages);
      this.trace = { id: stage.traceId, stages: [] };
    }
    this.trace.stages.push(nodeOf(stage));
  }

  private checkTree(noun: string, nodes: TreeNode[]): void {
    const found = findTreeFault(nodes);
    if (found) this.refuse(`a ${noun} ${found.fault}`);
  }

  private refuse(cause: string): never {
    throw damagedBackup(this.file, cause);
  }
}

function nodeOf({ id, parentId }: TreeNode): TreeNode {
  return { id, parentId };
}

function faultIn({ table, row }: Entry): string | null {
  try {
    const { issues } = v.safeParse(ROW_SCHEMAS[table], row, { abortEarly: true });
    return issues
      ? `has a wrong or missing value at ${v.getDotPath(issues[0]) ?? 'its top'}`
      : null;
  } catch {
    // `readCalibration` throws, with advice that fits only a calibration file.
    return 'holds a calibration that cannot be read';
  }
}
