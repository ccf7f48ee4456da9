import { bytesToHex } from '@noble/hashes/utils.js';
import { createSHA1, createSHA256, createXXHash128, type IHasher } from 'hash-wasm';

export interface HashableFile {
  size: number;
  read(offset: number, length: number): Promise<Uint8Array<ArrayBuffer>>;
}

const PIECE_BYTES = 8 * 2 ** 20;
// Web Crypto is several times faster than WASM, but takes a file whole. Up to this size, that
// needs no more memory than running the model will.
const MOST_WHOLE_BYTES = 1.5e9;

/** `hash` is as `describeOnHub` gives it. */
export async function matchesHubHash(file: HashableFile, hash: string): Promise<boolean> {
  return hash === (await (hash.length === 40 ? gitBlobHash(file) : sha256(file)));
}

/** For noticing damage in storage, where no one forges anything: XXH3 is as fast as the disk. */
export async function storageHash(
  file: HashableFile,
  onBytes?: (count: number) => void,
): Promise<string> {
  return digest(await createXXHash128(), file, onBytes);
}

export async function* piecesOf(file: HashableFile): AsyncGenerator<Uint8Array> {
  for (let offset = 0; offset < file.size; offset += PIECE_BYTES) {
    yield await file.read(offset, Math.min(PIECE_BYTES, file.size - offset));
  }
}

async function gitBlobHash(file: HashableFile): Promise<string> {
  return digest((await createSHA1()).update(`blob ${file.size}\0`), file);
}

async function sha256(file: HashableFile): Promise<string> {
  if (file.size > MOST_WHOLE_BYTES) return digest(await createSHA256(), file);
  const hash = await crypto.subtle.digest('SHA-256', await file.read(0, file.size));
  return bytesToHex(new Uint8Array(hash));
}

async function digest(
  hasher: IHasher,
  file: HashableFile,
  onBytes?: (count: number) => void,
): Promise<string> {
  for await (const piece of piecesOf(file)) {
    hasher.update(piece);
    onBytes?.(piece.length);
  }
  return hasher.digest();
}
