import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import type { Timing } from '../../../src/lab/experiments/speed/timing.ts';

/** A program that has a model loaded, in a process of its own. */
export interface Runtime {
  label: string;
  pid: number;
  /** Greedy, with nothing cached and no guessing. */
  time(prompt: string, tokens: number): Promise<Timing>;
  stop(): Promise<void>;
}

const TICKS_PER_SECOND = 100;

/** The processor time that a process has used. Null but on Linux. */
export async function busySeconds(pid: number): Promise<number | null> {
  const stat = await readProc(pid, 'stat');
  if (!stat) return null;
  // The fields before these include its name, which may hold spaces.
  const [user, system] = stat.split(') ').at(-1)!.split(' ').slice(11, 13).map(Number);
  return (user + system) / TICKS_PER_SECOND;
}

/** The most that a process has had resident. Null but on Linux. */
export async function peakBytes(pid: number): Promise<number | null> {
  const found = /VmHWM:\s*(\d+) kB/.exec(await readProc(pid, 'status'));
  return found && 1024 * Number(found[1]);
}

export async function endProcess(child: ChildProcess): Promise<void> {
  if (child.kill()) await once(child, 'exit');
}

function readProc(pid: number, file: string): Promise<string> {
  return readFile(`/proc/${pid}/${file}`, 'utf8').catch(() => '');
}
