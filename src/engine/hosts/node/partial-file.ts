import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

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
export async function downloadsOf(path: string): Promise<{ path: string; version: string }[]> {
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
export async function claimDownload(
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
