import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, rename, rm, stat, statfs, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { LocalFile, PartialFile, Store } from '../../files/folder.ts';

const PARTIAL = /\.(\d+)-[0-9a-f]{8}\.partial$/;
const DOWNLOAD = /^(.+)\.([0-9a-f]{8})(?:\.(\d+)-[0-9a-f]{8})?\.download$/;

const tidied = new Set<string>();

/**
 * A path to write to, and then to rename to `path`. The first use of a folder clears what killed
 * processes left in it, since half a download can be gigabytes.
 */
export async function partialPathFor(path: string): Promise<string> {
  const folder = dirname(path);
  await mkdir(folder, { recursive: true });
  if (!tidied.has(folder)) {
    tidied.add(folder);
    for (const name of await readdir(folder)) {
      const pid = PARTIAL.exec(name)?.[1];
      if (pid && !isRunning(Number(pid))) await rm(join(folder, name), { force: true });
    }
  }
  return join(folder, `${basename(path)}.${ownMark()}.partial`);
}

/** The unfinished downloads of a file that no running process is at. */
async function downloadsOf(path: string): Promise<{ path: string; version: string }[]> {
  const folder = dirname(path);
  return (await readdir(folder).catch(() => [])).flatMap((name) => {
    const [, file, version, pid] = DOWNLOAD.exec(name) ?? [];
    const isFree = file === basename(path) && !(pid && isRunning(Number(pid)));
    return isFree ? [{ path: join(folder, name), version }] : [];
  });
}

/**
 * Takes over an unfinished download of this version of a file, and drops those of other versions.
 * It is taken by renaming, so two processes never write to one file. Rename `claimed` to `resting`
 * to leave it for the next.
 */
async function claimDownload(
  path: string,
  version: string,
): Promise<{ claimed: string; resting: string }> {
  await mkdir(dirname(path), { recursive: true });
  const claimed = `${path}.${version}.${ownMark()}.download`;
  for (const left of await downloadsOf(path)) {
    if (left.version === version) await rename(left.path, claimed).catch(() => {});
    else await rm(left.path, { force: true });
  }
  return { claimed, resting: `${path}.${version}.download` };
}

function ownMark(): string {
  return `${process.pid}-${randomUUID().slice(0, 8)}`;
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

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
