import { Option, type Command } from 'commander';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { resolve } from 'node:path';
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

export function ggufOption(help: string): Option {
  return new Option('--gguf <file>', `${help}; may be repeated`).argParser(
    (file, earlier: string[] = []) => [...earlier, resolve(file)],
  );
}

export function describeMachine(): string {
  const memory = Math.round(totalmem() / 2 ** 30);
  const system = `${process.platform} ${process.arch}`;
  return `${cpus()[0].model.trim()}, ${availableParallelism()} cores, ${memory} GB, ${system}`;
}
