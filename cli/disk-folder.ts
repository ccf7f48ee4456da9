import { open, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Folder, LocalFile } from '../workers/engines/onnx/folder.ts';
import { partialPathFor } from './partial-file.ts';

// Node refuses a single read of 2 GB.
const MOST_READ_BYTES = 2 ** 30;

export class DiskFolder implements Folder {
  readonly location: string;

  constructor(location: string) {
    this.location = location;
  }

  async open(name: string): Promise<LocalFile | null> {
    const path = join(this.location, name);
    const stats = await stat(path).catch(() => null);
    if (!stats?.isFile()) return null;
    return { size: stats.size, read: (offset, length) => readRange(path, offset, length) };
  }

  async write(
    name: string,
    chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  ): Promise<void> {
    const path = join(this.location, name);
    const partial = await partialPathFor(path);
    try {
      await writeFile(partial, chunks);
      await rename(partial, path);
    } finally {
      await rm(partial, { force: true });
    }
  }

  remove(name: string): Promise<void> {
    return rm(join(this.location, name), { force: true });
  }
}

async function readRange(
  path: string,
  offset: number,
  length: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(length);
  const file = await open(path);
  try {
    for (let done = 0; done < length; done += MOST_READ_BYTES) {
      await file.read(bytes, done, Math.min(MOST_READ_BYTES, length - done), offset + done);
    }
  } finally {
    await file.close();
  }
  return bytes;
}
