import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Option, type Command } from 'commander';
import { badInput } from '../src/engine/fault.ts';
import { CERTIFICATE_PATH, type MirrorDescription } from '../src/engine/hosts/mirror.ts';
import { cacheRoot, hubUrl } from '../src/engine/hosts/node/environment.ts';
import type { Precision } from '../src/engine/model.ts';
import { createAssistant } from '../src/reflection/assistant.ts';
import type { Shelf } from '../src/reflection/retrieval/shelf.ts';
import { DEFAULT_SETTINGS } from '../src/reflection/settings.ts';
import { plural } from '../src/reflection/text/words.ts';
import { checkCalibration, loadCalibration } from './files.ts';
import { houseRulesOption, readHouseRules } from './house-rules.ts';
import { loadNamedModel } from './model-loader.ts';
import { gpuOption, integerIn, parseMaxTokens, precisionOption } from './options.ts';
import { readReferences, referenceOption } from './references.ts';
import {
  covers,
  isCurrent,
  loadCertificate,
  namesIn,
  selfSignedCertificate,
  type Certificate,
} from './server/certificate.ts';
import { Endpoint } from './server/endpoint.ts';
import { certificateNames, isLoopback, networkAddresses, urlOf } from './server/http.ts';
import { parseNameWithBase, shortName } from './server/mirror.ts';
import { startServer, type ServerOptions } from './server/server.ts';
import { clearStatus, printLine } from './terminal.ts';

interface ServeOptions {
  port: number;
  host: string;
  allow?: string[];
  https?: boolean;
  cert?: string;
  key?: string;
  dir?: string;
  model?: string;
  critic?: string;
  precision?: Precision;
  gpu?: boolean;
  rules?: string;
  calibration?: string;
  reference?: string[];
  maxTokens: number;
  maxQueue: number;
}

// This file runs from lib/cli.
const BUILT_APP = fileURLToPath(new URL('../../dist', import.meta.url));
// A whole class may meet the same problem, and each client retries, so repeats are not printed.
const QUIET_MS = 60_000;
const MAX_PROBLEMS = 20;
// It is not SECOND_THOUGHT_API_KEY, which is sent to an outside model or critic.
const KEY_VARIABLE = 'SECOND_THOUGHT_SERVE_KEY';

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
    .addOption(referenceOption('for every visitor to download, and for the endpoint'))
    .option('--model <model>', 'also answer at /v1, as an OpenAI-compatible server')
    .option('--critic <model>', 'the model that reviews; the same one unless given')
    .addOption(precisionOption())
    .addOption(gpuOption())
    .addOption(houseRulesOption())
    .option('--calibration <file>', "the gate's calibration for this model")
    .option(
      '--max-tokens <n>',
      'the longest answer, where a request sets no limit',
      parseMaxTokens,
      DEFAULT_SETTINGS.maxTokens,
    )
    .option(
      '--max-queue <n>',
      'requests that may wait for room in the batch',
      integerIn(0, 100_000),
      64,
    )
    .addHelpText(
      'after',
      `\nWith --model, clients must send the key in ${KEY_VARIABLE}, if it is set.\nOff loopback it must be set.`,
    )
    .action(serve);
}

async function serve(options: ServeOptions): Promise<void> {
  const { port, allow, dir = BUILT_APP } = options;
  const host = options.host || '0.0.0.0';
  const appFolder = resolve(dir);
  // The endpoint is of use without the app.
  if (!existsSync(join(appFolder, 'index.html')) && (options.dir || !options.model)) {
    throw badInput(
      `There is no built app in ${appFolder}. In a checkout, run "npm run build". Elsewhere, install it again with npm's scripts allowed.`,
    );
  }
  const allowed = allow && allowedBy(allow);
  const certificate = await certificateFor({ ...options, host });
  const onProblem = throttled(printLine);
  const { files, shelf } = await readReferences(options.reference);
  const endpoint = await endpointFor({ ...options, host }, shelf, onProblem);
  const server = await startServer({
    port,
    host,
    appFolder,
    certificate,
    allowed,
    hubUrl: hubUrl(),
    cacheRoot: cacheRoot(),
    endpoint,
    shelf: files,
    onProblem,
  });
  const lines = startupLines({
    ...(await server.describe()),
    host,
    port: server.port,
    certificate,
  });
  if (endpoint) lines.unshift(`Its OpenAI-compatible endpoint is ${server.url}v1`);
  process.stdout.write([`Second Thought is running at ${server.url}`, ...lines, ''].join('\n'));
  printLine(`Models are kept in ${cacheRoot()}. Press Ctrl+C to stop.`);
}

/** Loads the models, after all that can be checked without them. */
async function endpointFor(
  options: ServeOptions,
  shelf: Shelf | undefined,
  onProblem: (message: string) => void,
): Promise<Endpoint | undefined> {
  const { model: reference, critic: criticReference, maxTokens, maxQueue } = options;
  if (!reference) {
    const stray = (['critic', 'precision', 'gpu', 'rules', 'calibration'] as const).find(
      (name) => options[name],
    );
    if (stray) throw badInput(`--${stray} is for the endpoint, so it needs --model.`);
    return undefined;
  }
  const apiKey = process.env[KEY_VARIABLE]?.trim();
  if (!apiKey && !isLoopback(options.host)) {
    throw badInput(
      `Other machines could use this model, so the endpoint needs a key. Put one in ${KEY_VARIABLE}, or leave out --host.`,
    );
  }
  const rules = await readHouseRules(options.rules);
  const calibration = options.calibration ? await loadCalibration(options.calibration) : null;
  const model = await loadNamedModel(reference, options);
  if (calibration) checkCalibration(calibration, [model.info]);
  const critic =
    criticReference && criticReference !== reference
      ? await loadNamedModel(criticReference, options)
      : undefined;
  clearStatus();
  const assistant = createAssistant({ model, critic, rules, shelf, calibration });
  return new Endpoint({ assistant, apiKey, maxTokens, maxQueue, onProblem });
}

function allowedBy(texts: string[]): ServerOptions['allowed'] {
  const names = texts.flatMap((text) => text.split(','));
  if (names.includes('any')) return 'any';
  return names.flatMap(parseNameWithBase).filter((name) => name !== undefined);
}

async function certificateFor(options: ServeOptions): Promise<Served['certificate']> {
  const { host, cert, key, https = !isLoopback(host) } = options;
  if (cert && key) return loadCertificate(cert, key);
  if (cert || key) throw badInput('Give --cert and --key together, or neither to have them made.');
  return https ? selfSignedCertificate(cacheRoot(), certificateNames(host)) : null;
}

function throttled(print: (line: string) => void): (line: string) => void {
  const printed = new Set<string>();
  return (line) => {
    if (printed.has(line) || printed.size >= MAX_PROBLEMS) return;
    printed.add(line);
    setTimeout(() => printed.delete(line), QUIET_MS);
    print(line);
  };
}

interface Served extends Pick<MirrorDescription, 'anyModel' | 'models' | 'shelf'> {
  host: string;
  port: number;
  certificate: (Certificate & { isNew?: boolean }) | null;
}

/** Tells the owner the server's addresses, how to trust its certificate, and the models offered. */
export function startupLines(served: Served): string[] {
  const paragraphs = [
    networkLines(served),
    certificateLines(served),
    modelLines(served),
    shelfLines(served),
  ];
  return paragraphs.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : []));
}

const indented = (text: string): string => `  ${text}`;

function networkLines({ host, port, certificate }: Served): string[] {
  const addresses = networkAddresses(host);
  if (isLoopback(host)) return [];
  if (addresses.length === 0) return ['This machine is on no network. Join one, and start again.'];
  if (!certificate) {
    return [
      'Other devices need HTTPS, so put a proxy in front of:',
      ...addresses.map((address) => indented(urlOf('http', address, port))),
    ];
  }
  const covered = addresses.filter((address) => covers(certificate, address));
  // A given certificate is usually for a name, which only its owner knows to lead here.
  const names = covered.length > 0 ? covered : namesIn(certificate);
  return [
    'Other devices on this network open:',
    ...(names.length > 0 ? names : addresses).map((name) => indented(urlOf('https', name, port))),
    'The same address with http:// shows a page that leads there.',
  ];
}

function certificateLines({ host, port, certificate }: Served): string[] {
  if (!certificate) return [];
  const { leaf, root, isNew } = certificate;
  const expiry = `The certificate is valid only from ${leaf.validFrom} to ${leaf.validTo}.`;
  const lines = isCurrent(certificate) ? [] : [`${expiry} Browsers will warn of it.`];
  const [name = 'localhost'] = networkAddresses(host);
  if (root) {
    lines.push(
      ...(isNew ? ['A new certificate was made.'] : []),
      'Browsers warn until a device trusts the certificate. Past the warning all works,',
      'but the app cannot start again without this server. To trust it, install:',
      indented(urlOf('http', name, port) + CERTIFICATE_PATH),
      'The device should show this SHA-256 fingerprint for it:',
      indented(root.fingerprint256),
    );
  }
  return [
    ...lines,
    "SHA-256 fingerprint of the server's certificate:",
    indented(leaf.fingerprint256),
  ];
}

function shelfLines({ shelf = [] }: Served): string[] {
  if (shelf.length === 0) return [];
  const names = new Set(shelf.map(({ name }) => name.split('/')[0]));
  return [
    `Anyone who can open the app can download ${plural(shelf.length, 'file')} on its Shelf screen:`,
    ...[...names].map(indented),
  ];
}

function modelLines({ anyModel, models }: Served): string[] {
  if (anyModel) return [];
  return models.length > 0
    ? ['Models offered:', ...models.map((model) => indented(shortName(model)))]
    : [
        'No model is offered yet. Run "second-thought pull MODEL", or start again with --allow MODEL.',
      ];
}
