import { Fault, messageOf } from '../../../src/reflection/fault.ts';

export interface LocalFile {
  size: number;
  read(offset: number, length: number): Promise<Uint8Array<ArrayBuffer>>;
}

/** A folder on this device: on disk in Node, in the origin's private file system in a browser. */
export interface Folder {
  /** The path by which Transformers.js finds it. */
  readonly location: string;
  open(name: string): Promise<LocalFile | null>;
  /** All or nothing: if `chunks` throws, no file is left. */
  write(name: string, chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<void>;
  remove(name: string): Promise<void>;
}

// The largest tokenizers are about 35 MB.
const MOST_TEXT_BYTES = 128 * 2 ** 20;

export async function readText(folder: Folder, name: string): Promise<string | null> {
  const file = await folder.open(name);
  if (!file) return null;
  if (file.size > MOST_TEXT_BYTES) throw damaged(name, 'it is larger than 128 MB');
  return new TextDecoder().decode(await file.read(0, file.size));
}

export async function readJson(
  folder: Folder,
  name: string,
): Promise<Record<string, unknown> | null> {
  const text = await readText(folder, name);
  return text === null ? null : parseObject(text, name);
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
