import { createXXHash128, type IHasher } from 'hash-wasm';
import type { Folder, LocalFile } from './folder.ts';
import type { Inventory } from './inventory.ts';

const PIECE_BYTES = 4 * 2 ** 20;

/** Hashes a folder's files as a load reads them, so that the check costs no second reading. */
export class CheckedFolder implements Pick<Folder, 'open'> {
  private readonly folder: Folder;
  private readonly records: Inventory['files'];
  private readonly files = new Map<string, Promise<CheckedFile | null>>();

  constructor(folder: Folder, records: Inventory['files']) {
    this.folder = folder;
    this.records = records;
  }

  open(name: string): Promise<LocalFile | null> {
    return this.records[name] ? this.checked(name) : this.folder.open(name);
  }

  /** Reads whatever the load did not, and names the files that differ from their records. */
  async damagedFiles(): Promise<string[]> {
    const damaged: string[] = [];
    for (const [name, record] of Object.entries(this.records)) {
      if (!record) continue;
      const hash = await (await this.checked(name))?.digest().catch(() => null);
      if (hash !== record.hash) damaged.push(name);
    }
    return damaged;
  }

  private checked(name: string): Promise<CheckedFile | null> {
    const open = async (): Promise<CheckedFile | null> => {
      const file = await this.folder.open(name);
      return file && new CheckedFile(file, await createXXHash128());
    };
    if (!this.files.has(name)) this.files.set(name, open());
    return this.files.get(name)!;
  }
}

/** Any order of reads is right. From front to back, each byte is read once. */
class CheckedFile implements LocalFile {
  readonly size: number;
  private readonly file: LocalFile;
  private readonly hasher: IHasher;
  private hashed = 0;

  constructor(file: LocalFile, hasher: IHasher) {
    this.size = file.size;
    this.file = file;
    this.hasher = hasher;
  }

  async read(offset: number, length: number): Promise<Uint8Array<ArrayBuffer>> {
    await this.hashUpTo(offset);
    return this.readAndHash(offset, length);
  }

  async digest(): Promise<string> {
    await this.hashUpTo(this.size);
    return this.hasher.digest();
  }

  private async hashUpTo(end: number): Promise<void> {
    while (this.hashed < end) {
      const { length } = await this.readAndHash(
        this.hashed,
        Math.min(PIECE_BYTES, end - this.hashed),
      );
      if (length === 0) throw new Error('The file became shorter while it was read.');
    }
  }

  private async readAndHash(offset: number, length: number): Promise<Uint8Array<ArrayBuffer>> {
    const bytes = await this.file.read(offset, length);
    const fresh = bytes.subarray(this.hashed - offset);
    this.hasher.update(fresh);
    this.hashed += fresh.length;
    return bytes;
  }
}
