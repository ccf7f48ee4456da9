import { expect } from '@playwright/test';
import { readdirSync, readFileSync } from 'node:fs';
import { request as forward } from 'node:http';
import { extname, join, relative } from 'node:path';
import { startMockHub, type MockHub } from '../../src/engine/testing/mock-hub.ts';
import { App, test as base } from './app.ts';
import { startRecorder, type Recorder } from './recorder.ts';

const SUB_PATH = '/some/path/';
// Like many plain hosts, it knows neither .mjs nor .wasm.
const TYPES = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};
// Only a script inside a worker hears of that worker's violations.
const WATCH_POLICY =
  'self.isWatched??=!addEventListener("securitypolicyviolation",(e)=>console.error("Violation: "+e.effectiveDirective+" "+e.blockedURI));';

type Build = Map<string, Buffer>;

export interface StaticHost {
  url: string;
  /** What it serves, by path under `url`. Anything else there gets the start page. */
  files: Build;
  site: Recorder;
  /** On another origin, where the build expects the public hub. */
  hubFront: Recorder;
  hub: MockHub;
  /** Of the content policy, in any page or worker. */
  violations: string[];
  setOnline(online: boolean): void;
  close(): Promise<void>;
}

function rewrite(name: string, content: Buffer, change: (text: string) => string): Buffer {
  if (!/\.(?:html|js)$/.test(name)) return content;
  return Buffer.from(change(content.toString('latin1')), 'latin1');
}

function readBuild(hubOrigin: string): Build {
  const folder = process.env.SECOND_THOUGHT_TEST_BUILD ?? 'dist';
  const build: Build = new Map();
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    const name = relative(folder, path).replaceAll('\\', '/');
    const watch = name.startsWith('assets/') ? WATCH_POLICY : '';
    const adapt = (text: string) => watch + text.replaceAll('https://huggingface.co', hubOrigin);
    build.set(name, rewrite(name, readFileSync(path), adapt));
  }
  return build;
}

/** The same build as a later release would name it: `.b` marks every script and the CPU's WASM. */
export function nextBuild(build: Build): Build {
  const ending = /-[\w-]{8}\.(?:js|wasm)\b/g;
  const renamed = [...build.keys()].filter((name) => /\.js$|threaded-.{8}\.wasm$/.test(name));
  const endings = new Set(renamed.flatMap((name) => name.match(ending) ?? []));
  const rename = (text: string) =>
    text.replace(ending, (found) => (endings.has(found) ? found.replace('.', '.b.') : found));
  const revise = (text: string) => rename(text).replaceAll('"revision":"', '"revision":"b');
  return new Map(
    [...build].map(([name, content]) => [
      rename(name),
      rewrite(name, content, name === 'sw.js' ? revise : rename),
    ]),
  );
}

/** The sign in the sidebar. */
export function offlineSign({ page }: App) {
  return page.getByRole('navigation').getByRole('button', { name: /offline$|…$/ });
}

/** Serves the build under a sub-path, with no headers of note. */
export async function startStaticHost(): Promise<StaticHost> {
  const hub = await startMockHub();
  const hubFront = await startRecorder(({ url, method, headers }, response) => {
    const onward = forward(new URL(url!, hub.url), { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    onward.on('error', () => response.destroy()).end();
  });
  const site = await startRecorder(({ url }, response) => {
    if (!url!.startsWith(SUB_PATH)) return response.writeHead(404).end();
    const asked = url!.slice(SUB_PATH.length).split('?')[0];
    const name = host.files.has(asked) ? asked : 'index.html';
    response.writeHead(200, {
      'content-type': TYPES[extname(name)] ?? 'application/octet-stream',
      // A start page that is cached for good must not hide an update.
      'cache-control': asked === '' ? 'max-age=31536000, immutable' : 'no-store',
    });
    response.end(host.files.get(name));
  });
  const host: StaticHost = {
    url: site.origin + SUB_PATH,
    files: readBuild(hubFront.origin),
    site,
    hubFront,
    hub,
    violations: [],
    setOnline: (online) => void (site.isDown = hubFront.isDown = !online),
    async close() {
      site.close();
      hubFront.close();
      await hub.close();
    },
  };
  return host;
}

/** The page is not yet open. */
export const test = base.extend<{ host: StaticHost; visitor: App }>({
  async host({ context }, use) {
    const host = await startStaticHost();
    context.on('console', (message) => {
      if (message.text().startsWith('Violation: ')) host.violations.push(message.text());
    });
    await use(host);
    await host.close();
  },
  async visitor({ context, page, host }, use) {
    const errors: string[] = [];
    context.on('weberror', (event) => errors.push(event.error().message));
    await page.emulateMedia({ reducedMotion: 'reduce' });
    await use(new App(page));
    expect([...errors, ...host.violations]).toEqual([]);
  },
});
