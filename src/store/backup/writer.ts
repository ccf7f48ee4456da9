import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { Gzip, strFromU8, strToU8 } from 'fflate';
import { BACKUP_FORMAT, BACKUP_KIND, type BackupHeader, type Entry, type Row } from './layout.ts';

const BATCH_CHARACTERS = 2 ** 18;

/**
 * Nothing here waits, so rows can be added inside one database transaction. What has been packed is
 * handed to the browser as blobs, which it may keep on disk.
 */
export class BackupWriter {
  private readonly parts: Blob[] = [];
  private readonly hash = sha256.create();
  private readonly gzip = new Gzip({ level: 3, mtime: 0 }, (packed) => {
    this.parts.push(new Blob([packed as Uint8Array<ArrayBuffer>]));
  });
  private waiting: string;

  constructor(header: BackupHeader) {
    this.waiting = lineOf({ kind: BACKUP_KIND, format: BACKUP_FORMAT, ...header });
  }

  add({ table, row }: Entry): void {
    const plain: Row = { ...row };
    let bytes: Record<string, string> | undefined;
    for (const [column, value] of Object.entries(row)) {
      if (!(value instanceof Uint8Array)) continue;
      bytes = { ...bytes, [column]: btoa(strFromU8(value, true)) };
      delete plain[column];
    }
    this.waiting += lineOf({ table, row: plain, bytes });
    if (this.waiting.length >= BATCH_CHARACTERS) this.pack();
  }

  finish(): Blob {
    this.pack();
    this.gzip.push(strToU8(lineOf({ sha256: bytesToHex(this.hash.digest()) })), true);
    return new Blob(this.parts);
  }

  private pack(): void {
    const bytes = strToU8(this.waiting);
    this.waiting = '';
    this.hash.update(bytes);
    this.gzip.push(bytes);
  }
}

function lineOf(value: object): string {
  return `${JSON.stringify(value)}\n`;
}
