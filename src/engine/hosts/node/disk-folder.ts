import { mkdir, open, readdir, rename, rm, stat, statfs, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { LocalFile, PartialFile, Store } from '../../files/folder.ts';
import { claimDownload, downloadsOf, partialPathFor } from './partial-file.ts';

// Node refuses a single read of 2 GB.
const MAX_READ_BYTES = 2 ** 30;

export class DiskFolder implements Store {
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

  async resume(name: string, version: string): Promise<PartialFile> {
    const path = join(this.location, name);
    const { claimed, resting } = await claimDownload(path, version);
    // Windows cannot truncate a file that is open for appending, so writes name their place.
    await writeFile(claimed, '', { flag: 'a' });
    const file = await open(claimed, 'r+');
    let isFinished = false;
    const partial: PartialFile = {
      size: (await file.stat()).size,
      read: (offset, length) => readRange(claimed, offset, length),
      async append(bytes) {
        for (let done = 0; done < bytes.length;) {
          const { bytesWritten } = await file.write(bytes, done, bytes.length - done, partial.size);
          done += bytesWritten;
          partial.size += bytesWritten;
        }
      },
      clear: () => file.truncate((partial.size = 0)),
      async finish() {
        await file.close();
        await rename(claimed, path);
        isFinished = true;
      },
      async close() {
        if (isFinished) return;
        await file.close();
        await (partial.size > 0 ? rename(claimed, resting) : rm(claimed));
      },
    };
    return partial;
  }

  async heldBytes(name?: string): Promise<number> {
    const path = join(this.location, name ?? '');
    const paths = name
      ? [path, ...(await downloadsOf(path)).map((download) => download.path)]
      : (await readdir(path, { recursive: true }).catch(() => [])).map((each) => join(path, each));
    const stats = await Promise.all(paths.map((each) => stat(each).catch(() => null)));
    return stats.reduce((sum, each) => sum + (each?.isFile() ? each.size : 0), 0);
  }

  async freeBytes(): Promise<number> {
    await mkdir(this.location, { recursive: true });
    const { bavail, bsize, blocks } = await statfs(this.location);
    // Some network and virtual file systems report no size at all.
    return blocks > 0 ? bavail * bsize : Infinity;
  }

  empty(): Promise<void> {
    return rm(this.location, { recursive: true, force: true });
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
    for (let done = 0; done < length; done += MAX_READ_BYTES) {
      await file.read(bytes, done, Math.min(MAX_READ_BYTES, length - done), offset + done);
    }
  } finally {
    await file.close();
  }
  return bytes;
}
