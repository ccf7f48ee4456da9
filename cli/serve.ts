import type { Command } from 'commander';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Fault } from '../src/reflection/fault.ts';
import { cacheRoot, hubUrl } from './environment.ts';
import { integerIn } from './options.ts';
import { startServer } from './server/server.ts';
import { printLine } from './terminal.ts';

interface ServeOptions {
  port: number;
  host: string;
  dir?: string;
}

const BUILT_APP = fileURLToPath(new URL('../dist', import.meta.url));

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('serve the app, and mirror the models that it downloads')
    .option('--port <n>', '0 picks a free one', integerIn(0, 65_535), 4173)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--dir <folder>', 'a build of the app other than dist/')
    .action(serve);
}

async function serve({ port, host, dir = BUILT_APP }: ServeOptions): Promise<void> {
  const appFolder = resolve(dir);
  if (!existsSync(join(appFolder, 'index.html'))) {
    throw new Fault('bad-input', `There is no built app in ${appFolder}. Run "npm run build".`);
  }
  const { url } = await startServer({
    port,
    host,
    appFolder,
    hubUrl: hubUrl(),
    cacheRoot: cacheRoot(),
  });
  process.stdout.write(`Second Thought is running at ${url}\n`);
  printLine(`Models are kept in ${cacheRoot()}. Press Ctrl+C to stop.`);
}
