import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

const PARTIAL = /\.(\d+)-[0-9a-f]{8}\.partial$/;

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
  return join(folder, `${basename(path)}.${process.pid}-${randomUUID().slice(0, 8)}.partial`);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
