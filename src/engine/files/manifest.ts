// The record of an installed model, and the checks of its files against that record.

import { createXXHash128, type IHasher } from 'hash-wasm';
import * as v from 'valibot';
import { PRECISIONS } from '../model.ts';
import { storageHash } from './file-hash.ts';
import { MANIFEST_FILE, readJson, type Folder, type LocalFile } from './folder.ts';

export const REQUIRED_FILES = ['config.json', 'tokenizer.json'];
const OPTIONAL_FILES = ['tokenizer_config.json', 'generation_config.json', 'chat_template.jinja'];
/** These are all the files that a model needs besides its weights. */
export const SUPPORT_FILES = [...OPTIONAL_FILES, ...REQUIRED_FILES];
/** An adapter may bring these files along. */
export const TOKENIZER_FILES = [...OPTIONAL_FILES, 'tokenizer.json'];

const FileRecord = v.object({ size: v.number(), hash: v.string() });

/** What a folder should hold. */
export const Inventory = v.object({
  /** A record is null for a person's own file, which is read in place. */
  files: v.optional(v.record(v.string(), v.nullable(FileRecord)), {}),
  /** The files that failed their last check. */
  damaged: v.optional(v.array(v.string()), []),
  /** An adapter's base model. */
  base: v.optional(v.nullable(v.object({ id: v.string(), revision: v.string() })), null),
});
export type Inventory = v.InferOutput<typeof Inventory>;

/** This file lies beside an unfinished download, and holds its `{ total }` in bytes. */
export const PROGRESS_FILE = 'second-thought-download.json';

const Manifest = v.object({
  format: v.literal(1),
  /** The fingerprint changes when the files of a local folder do. */
  fingerprint: v.string(),
  weightsChecksum: v.string(),
  /** `rewritten` weights were quantised or migrated here. `convert` is what migrate.ts reads. */
  route: v.picklist(['checkpoint', 'gguf', 'export', 'adapter', 'rewritten', 'convert']),
  precision: v.picklist(PRECISIONS),
  /** The name of an ONNX export's graph, without `.onnx`. */
  graph: v.optional(v.string()),
  /** The files that hold the weights. */
  dataFiles: v.array(v.string()),
  parameters: v.number(),
  commit: v.optional(v.nullable(v.string()), null),
  /** The source files for which the hub gave no hash. */
  unchecked: v.array(v.string()),
  ...Inventory.entries,
});
export type Manifest = v.InferOutput<typeof Manifest>;

/** Returns null if there is no finished installation. */
export async function readManifest(folder: Folder): Promise<Manifest | null> {
  const parsed = v.safeParse(Manifest, await readJson(folder, MANIFEST_FILE).catch(() => null));
  return parsed.success ? parsed.output : null;
}

/** Tells whether the weights lie beside the manifest, and not where they were downloaded or added. */
export function isRewritten({ route }: Manifest): boolean {
  return route === 'rewritten' || route === 'convert';
}

/** Records the size and hash of each of the named files that exists. */
export async function recordFiles(
  folder: Folder,
  names: string[],
  onBytes?: (count: number) => void,
): Promise<Inventory['files']> {
  const files: Inventory['files'] = {};
  for (const name of names) {
    const file = await folder.open(name);
    if (file) files[name] = { size: file.size, hash: await storageHash(file, onBytes) };
  }
  return files;
}

/**
 * Finds files that are missing, resized or marked as damaged. It reads no content, so every load
 * can afford it.
 */
export async function missingFiles(
  folder: Folder,
  { files, damaged }: Inventory,
): Promise<string[]> {
  const lost: string[] = [];
  for (const [name, record] of Object.entries(files)) {
    const file = await folder.open(name);
    if (!file || (record && record.size !== file.size) || damaged.includes(name)) lost.push(name);
  }
  return lost;
}

/** Finds files that differ from their recorded hashes, by reading them in full. */
export async function changedFiles(
  folder: Folder,
  files: Inventory['files'],
  onBytes?: (count: number) => void,
): Promise<string[]> {
  const changed: string[] = [];
  for (const [name, record] of Object.entries(files)) {
    const file = await folder.open(name);
    const hash = file && record && (await storageHash(file, onBytes).catch(() => null));
    if (!file || (record && record.hash !== hash)) changed.push(name);
  }
  return changed;
}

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

/** Reads may overlap, and come in any order. If they come from front to back, each byte is read only once. */
class CheckedFile implements LocalFile {
  readonly size: number;
  private readonly file: LocalFile;
  private readonly hasher: IHasher;
  private hashed = 0;
  /** Reads are hashed in the order in which they were asked for. */
  private turn: Promise<unknown> = Promise.resolve();

  constructor(file: LocalFile, hasher: IHasher) {
    this.size = file.size;
    this.file = file;
    this.hasher = hasher;
  }

  read(offset: number, length: number): Promise<Uint8Array<ArrayBuffer>> {
    const reading = this.file.read(offset, length);
    const hashing = Promise.all([reading, this.turn]).then(async ([bytes]) => {
      await this.hashUpTo(offset);
      this.hash(offset, bytes);
      return bytes;
    });
    this.turn = Promise.allSettled([this.turn, hashing]).then(() => {});
    return hashing;
  }

  async digest(): Promise<string> {
    await this.turn;
    await this.hashUpTo(this.size);
    return this.hasher.digest();
  }

  private async hashUpTo(end: number): Promise<void> {
    while (this.hashed < end) {
      const bytes = await this.file.read(this.hashed, Math.min(PIECE_BYTES, end - this.hashed));
      if (bytes.length === 0) throw new Error('The file became shorter while it was read.');
      this.hash(this.hashed, bytes);
    }
  }

  private hash(offset: number, bytes: Uint8Array): void {
    const fresh = bytes.subarray(this.hashed - offset);
    this.hasher.update(fresh);
    this.hashed += fresh.length;
  }
}
