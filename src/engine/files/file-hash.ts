import { createSHA1, createSHA256, createXXHash128, type IHasher } from 'hash-wasm';

interface HashableFile {
  size: number;
  read(offset: number, length: number): Promise<Uint8Array<ArrayBuffer>>;
}

const PIECE_BYTES = 8 * 2 ** 20;

/** `hash` is as `describeOnHub` gives it. Web Crypto is faster, but takes a file whole. */
export async function matchesHubHash(file: HashableFile, hash: string): Promise<boolean> {
  return hash === (await digest(await hubHasher(hash, file.size), file));
}

/** A small file's hash is its git blob's SHA-1, and a large one's its SHA-256. */
export async function hubHasher(hash: string, size: number): Promise<IHasher> {
  return hash.length === 40 ? (await createSHA1()).update(`blob ${size}\0`) : createSHA256();
}

/**
 * This hash detects damage in storage and need not resist forgery, so it is XXH3, which is as fast
 * as the disk.
 */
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
