import { Option, type Command } from 'commander';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { badInput } from '../src/engine/fault.ts';
import { cacheRoot, hubUrl } from '../src/engine/hosts/node/environment.ts';
import { integerIn } from './options.ts';
import { isLoopback, namesOf } from './server/addresses.ts';
import { givenCertificate, ownCertificate } from './server/certificate.ts';
import { greetingOf, type Served } from './server/greeting.ts';
import { namesWithBase } from './server/model-names.ts';
import { startServer, type ServerOptions } from './server/server.ts';
import { printLine } from './terminal.ts';

interface ServeOptions {
  port: number;
  host: string;
  allow?: string[];
  https?: boolean;
  cert?: string;
  key?: string;
  dir?: string;
}

// This file runs from lib/cli.
const BUILT_APP = fileURLToPath(new URL('../../dist', import.meta.url));
// Thirty clients meet the same problem, and each tries again.
const QUIET_MS = 60_000;
const MOST_PROBLEMS = 20;

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('serve the app, and mirror the models that it downloads')
    .option('--port <n>', '0 picks a free one', integerIn(0, 65_535), 4173)
    .addOption(
      new Option('--host [address]', 'the address to listen on; alone, it serves a room')
        .default('127.0.0.1')
        .preset('0.0.0.0'),
    )
    .option('--allow <models...>', 'may be fetched on request, besides those pulled; "any" for all')
    .option('--cert <file>', 'a certificate for HTTPS, in place of a generated one')
    .option('--key <file>', 'its private key')
    .option('--https', 'answer HTTPS on loopback too')
    .addOption(new Option('--no-https', 'plain HTTP alone, for a proxy').conflicts(['cert', 'key']))
    .option('--dir <folder>', 'a build of the app other than dist/')
    .action(serve);
}

async function serve(options: ServeOptions): Promise<void> {
  const { port, allow, dir = BUILT_APP } = options;
  const host = options.host || '0.0.0.0';
  const appFolder = resolve(dir);
  if (!existsSync(join(appFolder, 'index.html'))) {
    throw badInput(
      `There is no built app in ${appFolder}. In a checkout, run "npm run build". Elsewhere, install it again with npm's scripts allowed.`,
    );
  }
  const allowed = allow && allowedBy(allow);
  const certificate = await certificateFor({ ...options, host });
  const server = await startServer({
    port,
    host,
    appFolder,
    certificate,
    allowed,
    hubUrl: hubUrl(),
    cacheRoot: cacheRoot(),
    onProblem: sparingly(printLine),
  });
  const greeting = greetingOf({
    ...(await server.describe()),
    host,
    port: server.port,
    certificate,
  });
  process.stdout.write([`Second Thought is running at ${server.url}`, ...greeting, ''].join('\n'));
  printLine(`Models are kept in ${cacheRoot()}. Press Ctrl+C to stop.`);
}

function allowedBy(texts: string[]): ServerOptions['allowed'] {
  const names = texts.flatMap((text) => text.split(','));
  if (names.includes('any')) return 'any';
  return names.flatMap(namesWithBase).filter((name) => name !== undefined);
}

async function certificateFor(options: ServeOptions): Promise<Served['certificate']> {
  const { host, cert, key, https = !isLoopback(host) } = options;
  if (cert && key) return givenCertificate(cert, key);
  if (cert || key) throw badInput('Give --cert and --key together, or neither to have them made.');
  return https ? ownCertificate(cacheRoot(), namesOf(host)) : null;
}

function sparingly(print: (line: string) => void): (line: string) => void {
  const printed = new Set<string>();
  return (line) => {
    if (printed.has(line) || printed.size >= MOST_PROBLEMS) return;
    printed.add(line);
    setTimeout(() => printed.delete(line), QUIET_MS);
    print(line);
  };
}
