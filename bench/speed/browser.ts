import { chromium, type Page } from '@playwright/test';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import send from 'send';
import sirv from 'sirv';
import { build } from 'vite';
import { cacheRoot, hubUrl } from '../../src/engine/hosts/node/environment.ts';
import { Mirror } from '../../cli/server/mirror.ts';
import { printLine } from '../../cli/terminal.ts';
import { ensureBrowser, findBrowser } from '../../scripts/browser.js';
import { MIRROR_MARKER } from '../../src/engine/hosts/mirror.ts';
import { ISOLATION_HEADERS } from '../../src/engine/hosts/headers.ts';
import { GGUF_PATH, THREADS } from './plan.ts';

export interface PageSource {
  /** The folder of its index.html. */
  root: URL;
  /** The cores that the page and its workers are told of, in place of the machine's. */
  cores?: number;
}

export interface BrowserOptions {
  device: 'wasm' | 'webgpu';
  /** Keeps the browser's storage, and so its models, for the next run. */
  keep?: boolean;
  /** A file that the page finds at `GGUF_PATH`. */
  gguf?: string;
}

export const BENCH_PAGE: PageSource = { root: new URL('page', import.meta.url), cores: THREADS };
export const BENCH_CACHE = join(cacheRoot(), 'bench');

// Storage belongs to an origin, so a kept profile needs the same port each time.
const KEPT_PORT = 4182;
const HUB_PATH = '/hub/';
const GPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--enable-unsafe-swiftshader',
  '--disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension',
];

export async function buildPage({ root, cores }: PageSource, outDir: string): Promise<void> {
  await build({
    configFile: false,
    root: fileURLToPath(root),
    base: './',
    logLevel: 'error',
    define: cores ? { 'navigator.hardwareConcurrency': cores } : {},
    worker: { format: 'es' },
    build: { outDir, target: 'es2023', assetsInlineLimit: 0, reportCompressedSize: false },
  });
}

/** Builds the page, serves it on loopback with the model mirror, and opens it for `work`. */
export async function inBrowser<T>(
  source: PageSource,
  { device, keep, gguf }: BrowserOptions,
  work: (page: Page, browserVersion: string) => Promise<T>,
): Promise<T> {
  ensureBrowser();
  const scratch = await mkdtemp(join(tmpdir(), 'second-thought-bench-'));
  let server: Server | undefined;
  try {
    printLine('Building the page…');
    await buildPage(source, join(scratch, 'page'));
    server = await serve(join(scratch, 'page'), keep ? KEPT_PORT : 0, gguf);
    const { platform, env } = process;
    const hasScreen = platform !== 'linux' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
    // A profile on disk, since a private window keeps its files in memory.
    const context = await chromium.launchPersistentContext(
      join(keep ? BENCH_CACHE : scratch, 'profile'),
      {
        executablePath: findBrowser(),
        // A browser without a window often gets no GPU.
        headless: device === 'wasm' || !hasScreen,
        args: device === 'webgpu' && platform === 'linux' ? GPU_FLAGS : [],
      },
    );
    try {
      const [page] = context.pages();
      page.on('pageerror', ({ message }) => printLine(`In the page: ${message}`));
      await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
      return await work(page, `Chromium ${context.browser()?.version() ?? ''}`);
    } finally {
      await context.close();
    }
  } finally {
    server?.close().closeAllConnections();
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Without the app's content policy, which forbids the workers that wllama makes from blobs. */
async function serve(folder: string, port: number, gguf?: string): Promise<Server> {
  const mirror = new Mirror({ hubUrl: hubUrl(), cacheRoot: cacheRoot(), allowed: 'any' });
  const pageFiles = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    const [path] = request.url!.split('?');
    response.setHeaders(new Map(Object.entries(ISOLATION_HEADERS)));
    if (path === `/${MIRROR_MARKER.path}`) response.setHeader(MIRROR_MARKER.header, '1').end('{}');
    else if (path.startsWith(HUB_PATH))
      void mirror.handle(path.slice(HUB_PATH.length), request, response);
    else if (gguf && path === GGUF_PATH)
      send(request, encodeURIComponent(basename(gguf)), { root: dirname(gguf) }).pipe(response);
    else pageFiles(request, response);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return server;
}
