import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { Gunzip, Gzip, strFromU8, strToU8 } from 'fflate';
import * as v from 'valibot';
import { badInput, type Fault } from '../../engine/fault.ts';
import { count } from '../../lab/runs/trace-schema.ts';
import { timestamp } from '../chat/transfer.ts';

// A backup is gzipped JSON, one value a line: a header, an entry for each row, and last the SHA-256
// of all the lines before it. An entry's binary columns stand apart from its row, in Base64.

const BACKUP_FORMAT = 1;
const BACKUP_KIND = 'second-thought-backup';

export interface BackupHeader {
  /** The version of the database that the rows come from. */
  database: number;
  appVersion: string;
  createdAt: number;
}

export type Row = Record<string, unknown>;

export interface Entry {
  table: string;
  row: Row;
}

export const BACKUP_LIMITS = {
  fileBytes: 4e9,
  /** A plan may hold whole databases. No browser has room for a much longer string. */
  rowBytes: 500e6,
  /** A file may unpack to `rowBytes`, and to this many times its own size on top. */
  inflation: 100,
};
type BackupLimits = typeof BACKUP_LIMITS;

const BATCH_CHARACTERS = 2 ** 18;

/**
 * Writes a backup synchronously, so that rows can be added inside one database transaction. The
 * compressed parts become blobs, which the browser may keep on disk.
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

// Deflate expands at most 1,032 times, so this also bounds what is unpacked between two checks.
const SLICE_BYTES = 2 ** 16;
const OLDEST_DATABASE = 5;
const GZIP_SIGNATURE = [0x1f, 0x8b];
const OPENING = `{"kind":"${BACKUP_KIND}"`;

const Header = v.object({
  format: v.literal(BACKUP_FORMAT),
  database: v.pipe(count, v.minValue(OLDEST_DATABASE)),
  appVersion: v.string(),
  createdAt: timestamp,
});

const Line = v.union([
  v.object({
    table: v.string(),
    row: v.custom<Row>((row) => typeof row === 'object' && row !== null),
    bytes: v.optional(v.record(v.string(), v.string())),
  }),
  v.object({ sha256: v.string() }),
]);

export function damagedBackup({ name }: File, cause: string): Fault {
  return badInput(`${name} is damaged: ${cause}. Use another copy of the backup.`);
}

/** Reads a backup a slice at a time. Its rows cannot be trusted until `next` has returned null. */
export class BackupReader {
  bytesRead = 0;
  /** The checksum is set once the last line has been read. */
  checksum: string | null = null;
  private readonly file: File;
  private readonly limits: BackupLimits;
  private readonly hash = sha256.create();
  private readonly decoder = new TextDecoder();
  private readonly gunzip = new Gunzip((bytes) => this.unpacked.push(bytes));
  private unpacked: Uint8Array[] = [];
  private unpackedBytes = 0;
  private lines: string[] = [];
  private unfinished = '';

  constructor(file: File, limits = BACKUP_LIMITS) {
    this.file = file;
    this.limits = limits;
  }

  /** Call this first. `newestDatabase` is the newest database version that the caller can read. */
  async header(newestDatabase: number): Promise<BackupHeader> {
    const { name, size } = this.file;
    const { fileBytes } = this.limits;
    if (size > fileBytes) throw this.tooLarge(`is over the limit of ${megabytes(fileBytes)}`);
    const signature = await this.read(0, GZIP_SIGNATURE.length);
    if (signature.join() === GZIP_SIGNATURE.join()) await this.unpackSlice();
    if (!(this.lines[0] ?? this.unfinished).startsWith(OPENING)) {
      throw badInput(`${name} is not a Second Thought backup. Choose a file that “Back up” saved.`);
    }
    if (this.lines.length === 0) throw this.cutOff();

    const line = this.lines.shift()!;
    this.hash.update(strToU8(`${line}\n`));
    const header = this.parse(line, v.looseObject({ format: count, database: v.optional(count) }));
    if (header.format > BACKUP_FORMAT || (header.database ?? 0) > newestDatabase) {
      throw badInput(`${name} was made by a newer Second Thought. Update the app to restore it.`);
    }
    return this.parse(line, Header);
  }

  /** Returns the next rows, which may be none, or null once the checksum has matched at the end. */
  async next(): Promise<Entry[] | null> {
    if (this.lines.length > 0) return this.lines.splice(0).flatMap((line) => this.entryIn(line));
    if (this.bytesRead < this.file.size) return this.unpackSlice().then(() => []);
    if (this.checksum === null) throw this.cutOff();
    return null;
  }

  private entryIn(text: string): Entry | [] {
    if (this.checksum !== null) throw damagedBackup(this.file, 'it goes on after its end');
    const line = this.parse(text, Line);
    if ('sha256' in line) {
      this.checksum = bytesToHex(this.hash.digest());
      if (this.checksum === line.sha256) return [];
      throw damagedBackup(this.file, 'its contents do not match its checksum');
    }
    this.hash.update(strToU8(`${text}\n`));
    const { table, row, bytes = {} } = line;
    for (const [column, base64] of Object.entries(bytes)) {
      row[column] = this.readable(() => strToU8(atob(base64), true));
    }
    return { table, row };
  }

  private async unpackSlice(): Promise<void> {
    const { rowBytes, inflation } = this.limits;
    const slice = await this.read(this.bytesRead, this.bytesRead + SLICE_BYTES);
    this.bytesRead += slice.length;
    this.readable(() => this.gunzip.push(slice));
    for (const bytes of this.unpacked.splice(0)) {
      this.unpackedBytes += bytes.length;
      if (this.unpackedBytes > rowBytes + inflation * this.bytesRead) {
        throw this.tooLarge(`unpacks to over ${inflation} times its size`);
      }
      const lines = this.decoder.decode(bytes, { stream: true }).split('\n');
      lines[0] = this.unfinished + lines[0];
      if (lines.some(({ length }) => length > rowBytes)) {
        throw this.tooLarge(`holds a row of over ${megabytes(rowBytes)}`);
      }
      this.unfinished = lines.pop()!;
      this.lines = this.lines.concat(lines);
    }
  }

  private async read(start: number, end: number): Promise<Uint8Array> {
    try {
      return new Uint8Array(await this.file.slice(start, end).arrayBuffer());
    } catch (error) {
      const { name } = this.file;
      throw badInput(`${name} has changed or gone since you chose it. Choose it again.`, error);
    }
  }

  private parse<T>(line: string, schema: v.GenericSchema<unknown, T>): T {
    return this.readable(() => v.parse(schema, JSON.parse(line)));
  }

  private readable<T>(read: () => T): T {
    try {
      return read();
    } catch {
      throw damagedBackup(this.file, 'a part of it cannot be read');
    }
  }

  private cutOff(): Fault {
    return badInput(`${this.file.name} is cut off before its end. Copy or download it again.`);
  }

  private tooLarge(cause: string): Fault {
    return badInput(
      `${this.file.name} ${cause}. Where it was made, delete some experiments and back up again.`,
    );
  }
}

function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toLocaleString('en')} MB`;
}
