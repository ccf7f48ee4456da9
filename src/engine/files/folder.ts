import { Fault, messageOf } from '../fault.ts';
import { piecesOf } from './file-hash.ts';

export interface LocalFile {
  size: number;
  read(offset: number, length: number): Promise<Uint8Array<ArrayBuffer>>;
}

/** A folder on this device: on disk in Node, in the origin's private file system in a browser. */
export interface Folder {
  /** The path by which Transformers.js finds it. */
  readonly location: string;
  open(name: string): Promise<LocalFile | null>;
  /** A write is atomic: if `chunks` throws, no file is left. */
  write(name: string, chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<void>;
  remove(name: string): Promise<void>;
}

/** An unfinished download. What is appended outlives a reload or a killed process. */
export interface PartialFile extends LocalFile {
  append(bytes: Uint8Array): Promise<void>;
  clear(): Promise<void>;
  /** Renames the partial file to its final name. */
  finish(): Promise<void>;
  /** Leaves it for a later `resume`, unless it is empty or finished. */
  close(): Promise<void>;
}

/** A folder of our own, which takes downloads. */
export interface Store extends Folder {
  /** `version` is eight hex digits. What arrived of any other version of the file is dropped. */
  resume(name: string, version: string): Promise<PartialFile>;
  /** Counts the stored bytes of one file or of all, finished or not. */
  heldBytes(name?: string): Promise<number>;
  freeBytes(): Promise<number>;
  empty(): Promise<void>;
}

/** The manifest is written last, so a folder that lacks it holds an unfinished download. */
export const MANIFEST_FILE = 'second-thought.json';

// The largest tokenizers are about 35 MB.
const MAX_TEXT_BYTES = 128 * 2 ** 20;

export function blobFile(blob: Blob): LocalFile {
  return {
    size: blob.size,
    read: async (offset, length) =>
      new Uint8Array(await blob.slice(offset, offset + length).arrayBuffer()),
  };
}

export async function readText(folder: Pick<Folder, 'open'>, name: string): Promise<string | null> {
  const file = await folder.open(name);
  if (!file) return null;
  if (file.size > MAX_TEXT_BYTES) throw damaged(name, 'it is larger than 128 MB');
  return new TextDecoder().decode(await file.read(0, file.size));
}

export async function readJson(
  folder: Pick<Folder, 'open'>,
  name: string,
): Promise<Record<string, unknown> | null> {
  const text = await readText(folder, name);
  return text === null ? null : parseObject(text, name);
}

export function writeJson(folder: Folder, name: string, value: object): Promise<void> {
  return folder.write(name, [new TextEncoder().encode(JSON.stringify(value))]);
}

/** If the source lacks the file, it is removed from the target too. */
export async function copyFile(source: Folder, target: Folder, name: string): Promise<void> {
  if (source === target) return;
  const file = await source.open(name);
  await (file ? target.write(name, piecesOf(file)) : target.remove(name));
}

export function parseObject(text: string, name: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw damaged(name, messageOf(error).replace(/\s+/g, ' '));
  }
  if (typeof value !== 'object' || value === null) throw damaged(name, 'it holds no JSON object');
  return value as Record<string, unknown>;
}

export function damaged(name: string, cause: string): Fault {
  return new Fault(
    'download-broken',
    `The model's ${name} is damaged (${cause}). Get a fresh copy of it, or choose another model.`,
  );
}

export function isStorageFull(error: unknown): boolean {
  const { name, code } = Object(error) as { name?: string; code?: unknown };
  return name === 'QuotaExceededError' || code === 'ENOSPC' || code === 'EDQUOT';
}

/**
 * Refuses work that will not fit. If storage runs out all the same, the store is emptied, so that
 * there is space left for conversations.
 */
export async function withFreeSpace<T>(
  store: Store,
  neededBytes: number,
  work: () => Promise<T>,
): Promise<T> {
  const [free, held] = [await store.freeBytes(), await store.heldBytes()];
  if (neededBytes > free) throw storageFull(shortfall(neededBytes, free));
  try {
    return await work();
  } catch (error) {
    if (!isStorageFull(error)) throw error;
    await store.empty();
    const [needed, left] = [neededBytes + held, await store.freeBytes()];
    const cause =
      left < needed
        ? shortfall(needed, left)
        : `This model needs ${megabytes(needed)}, and fewer could be written, though ${megabytes(left)} are said to be free.`;
    throw storageFull(`Storage ran out, so the unfinished model was removed. ${cause}`);
  }
}

export function storageFull(cause: string): Fault {
  const advice = 'Free some disk space, leave private browsing, or choose a smaller model.';
  return new Fault('storage-full', `${cause} ${advice}`);
}

export function shortfall(needed: number, free: number): string {
  return `This model needs ${megabytes(needed)} of storage, and ${megabytes(free)} are free.`;
}

function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`;
}
