import { cmp, Dexie } from 'dexie';
import * as v from 'valibot';
import type { Entry } from './backup/layout.ts';
import { damagedBackup } from './backup/reader.ts';
import { knotIn, type TreeNode } from './tree.ts';
import { LOCAL_TABLE, ROW_SCHEMAS } from './backup-rows.ts';
import { db } from './database.ts';
import type { ChatMessage } from './message-tree.ts';
import type { StageRow } from './traces.ts';

/** Rows by table. A table that is left out has none. */
export type RowCounts = Partial<Record<string, number>>;

/**
 * Checks a backup's rows as they stream past. It lets a row point to one that is gone, as a full
 * disk can leave in a real database, and refuses what the app could not show or would hang on.
 */
export class RowChecker {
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
    const knot = knotIn(nodes);
    if (knot) this.refuse(`a ${noun} ${knot.fault}`);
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
    // The reader of calibrations throws, with advice that is meant for a file of its own.
    return 'holds a calibration that cannot be read';
  }
}
