import type { Command } from 'commander';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { printLine } from '../../cli/terminal.ts';
import { messageOf } from '../../src/engine/fault.ts';

/** A failure ends in one line, without Playwright's wrapping. */
export async function runCommand(command: Command): Promise<void> {
  try {
    await command.parseAsync();
  } catch (error) {
    const [line] = messageOf(error).split('\n');
    printLine(`error: ${line.replace(/^page\.evaluate: (?:\w+: )?/, '')}`);
    process.exitCode = 1;
  }
}

export function describeMachine(): string {
  const memory = Math.round(totalmem() / 2 ** 30);
  const system = `${process.platform} ${process.arch}`;
  return `${cpus()[0].model.trim()}, ${availableParallelism()} cores, ${memory} GB, ${system}`;
}
