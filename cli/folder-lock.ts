import { createHash, randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { badInput, Fault, messageOf } from '../src/engine/fault.ts';
import { isRunning } from '../src/engine/hosts/node/disk-folder.ts';

const LOCK = /^writer\.([0-9a-f]{8})\.(\d+)-[0-9a-f]{8}\.lock$/;
const HOST = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);
const TRIES = 5;
const MAX_WAIT_MS = 100;

/** The locks of this process. Any other with its id is of an earlier process that had that id. */
const held = new Set<string>();

/**
 * Makes this the folder's one writer, until the result is called. A lock names its process, so one
 * that was killed holds nobody up, and one that is busy computing has no heartbeat to miss.
 */
export async function lockFolder(folder: string): Promise<() => void> {
  const own = `writer.${HOST}.${process.pid}-${randomUUID().slice(0, 8)}.lock`;
  const unlock = (): void => {
    held.delete(own);
    process.off('exit', unlock);
    rmSync(join(folder, own), { force: true });
  };
  try {
    await mkdir(folder, { recursive: true });
    for (let tries = 1; ; tries++) {
      held.add(own);
      process.once('exit', unlock);
      await writeFile(join(folder, own), '');
      const rival = await rivalIn(folder, own);
      if (!rival) return unlock;
      unlock();
      if (tries === TRIES) {
        throw badInput(
          `Another run is writing to ${folder}. Wait for it to end, or choose another --out. If none is running, delete ${join(folder, rival)}.`,
        );
      }
      // Two that start together may each see the other, and both step back.
      await setTimeout(Math.random() * MAX_WAIT_MS);
    }
  } catch (error) {
    process.off('exit', unlock);
    throw error instanceof Fault ? error : cannotWrite(folder, error);
  }
}

export function cannotWrite(folder: string, error: unknown): Fault {
  return badInput(
    `Cannot write to ${folder} (${messageOf(error)}). Make room there, or choose another --out.`,
  );
}

/** Clears the locks of processes that have ended. Of another machine's, it cannot tell. */
async function rivalIn(folder: string, own: string): Promise<string | null> {
  for (const name of await readdir(folder)) {
    const [, host, pid] = LOCK.exec(name) ?? [];
    if (!host || name === own) continue;
    const isLive = Number(pid) === process.pid ? held.has(name) : isRunning(Number(pid));
    if (host !== HOST || isLive) return name;
    await rm(join(folder, name), { force: true });
  }
  return null;
}
