import * as v from 'valibot';
import { storageHash } from './file-hash.ts';
import type { Folder } from './folder.ts';

const FileRecord = v.object({ size: v.number(), hash: v.string() });

/** What a folder should hold. */
export const Inventory = v.object({
  /** Null for a person's own file, which is read where it lies. */
  files: v.optional(v.record(v.string(), v.nullable(FileRecord)), {}),
  /** Those that failed their last check. */
  damaged: v.optional(v.array(v.string()), []),
  /** The model that an adapter goes on. */
  base: v.optional(v.nullable(v.object({ id: v.string(), revision: v.string() })), null),
});
export type Inventory = v.InferOutput<typeof Inventory>;

/** Leaves out files that are not there. */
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

/** Reads no content, and so is quick enough for every load. */
export async function lostFiles(folder: Folder, { files, damaged }: Inventory): Promise<string[]> {
  const lost: string[] = [];
  for (const [name, record] of Object.entries(files)) {
    const file = await folder.open(name);
    if (!file || (record && record.size !== file.size) || damaged.includes(name)) lost.push(name);
  }
  return lost;
}

/** Reads every byte that has a hash on record. */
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
