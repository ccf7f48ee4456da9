import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { AppCache, respond } from './app-cache.ts';

const SCOPE = 'https://school.test/some/path/';

const pageOf = (build) => `<script type="module" src="./assets/index-${build}.js"></script>`;
const appOf = (build) =>
  new AppCache(SCOPE, [
    { url: 'index.html', revision: build },
    { url: `assets/index-${build}.js`, revision: null },
    { url: 'assets/engine-1.wasm', revision: null },
  ]);

let stores, host, fetched, isFull;

function deploy(build) {
  host = {
    'index.html': pageOf(build),
    [`assets/index-${build}.js`]: `code ${build}`,
    'assets/engine-1.wasm': 'engine',
  };
}

const cacheOf = (store) => ({
  keys: async () => [...store.keys()].map((url) => ({ url })),
  delete: async (url) => store.delete(url),
  async put(url, response) {
    if (isFull) throw new DOMException('Full.', 'QuotaExceededError');
    store.set(url, response);
  },
});

beforeEach(() => {
  [stores, fetched, isFull] = [{}, [], false];
  deploy('a');
  vi.stubGlobal('navigator', { locks: { request: (_, work) => work() } });
  vi.stubGlobal('caches', {
    open: async (name) => cacheOf((stores[name] ??= new Map())),
    delete: async (name) => delete stores[name],
    match: async (url, { cacheName } = {}) =>
      Object.entries(stores)
        .find(([name, store]) => (cacheName ?? name) === name && store.has(url))?.[1]
        .get(url)
        .clone(),
  });
  // Like many hosts, it answers for a file that it lacks with its start page.
  vi.stubGlobal('fetch', async (request) => {
    if (!host) throw new TypeError('Failed to fetch');
    const path = (request.url ?? request).slice(SCOPE.length).split('?')[0];
    fetched.push(path);
    const name = path in host ? path : 'index.html';
    const type = name === 'index.html' ? 'text/html' : 'application/octet-stream';
    return new Response(host[name], { headers: { 'content-type': type } });
  });
});
afterEach(() => vi.unstubAllGlobals());

const get = (app, path) => respond(new Request(SCOPE + path), SCOPE, app);
const textOf = async (app, path) => (await get(app, path)).text();
const missingIn = async (app) => (await app.missing()).map(({ url }) => url);

describe('storing a build', () => {
  it("keeps neither a start page in place of a script, nor another build's page", async () => {
    deploy('b');
    await expect(appOf('a').fill()).rejects.toMatchObject({ code: 'download-refused' });
    expect(await missingIn(appOf('a'))).toEqual(['index.html', 'assets/index-a.js']);
  });

  it('takes a page to which the host has added markup', async () => {
    host['index.html'] += '<!-- Served by a host -->';
    await appOf('a').fill();
    expect(await missingIn(appOf('a'))).toEqual([]);
  });

  it('names a full disk and a lost network', async () => {
    isFull = true;
    await expect(appOf('a').fill()).rejects.toMatchObject({ code: 'storage-full' });
    host = null;
    await expect(appOf('a').fill()).rejects.toMatchObject({ code: 'download-broken' });
  });

  it('drops the files of other builds when it may, and never a model', async () => {
    const old = [`${SCOPE}assets/index-0.js`, new Response('old')];
    stores['webllm/model'] = new Map();
    stores[`second-thought-app:${SCOPE}`] = new Map([old]);
    const app = appOf('a');
    await app.fill();

    await app.tidy(async () => false);
    expect(await textOf(app, 'assets/index-0.js')).toBe('old');
    await app.tidy(async () => true);
    expect(await app.match('assets/index-0.js')).toBeUndefined();
    expect(Object.keys(stores)).toEqual(['webllm/model', `second-thought-app:${SCOPE}`]);
    expect(await missingIn(app)).toEqual([]);
  });
});

describe('answering', () => {
  it('keeps to a whole build until its update is taken', async () => {
    await appOf('a').fill();
    deploy('b');
    await appOf('b').fill();
    expect(await textOf(appOf('a'), '')).toBe(pageOf('a'));
    expect(await textOf(appOf('b'), '?from=link#/chat')).toBe(pageOf('b'));
  });

  it("prefers the host's page to one whose files are not all here", async () => {
    const app = appOf('a');
    await app.fill();
    stores[`second-thought-app:${SCOPE}`].delete(`${SCOPE}assets/index-a.js`);
    deploy('b');
    expect(await textOf(app, '')).toBe(pageOf('b'));
    host = null;
    expect(await textOf(app, '')).toBe(pageOf('a'));
  });

  it('adds isolation, the policy and the right type, stored or not', async () => {
    const app = appOf('a');
    const fresh = await get(app, 'assets/engine-1.wasm');
    await app.fill();
    for (const { headers } of [fresh, await get(app, 'assets/engine-1.wasm')]) {
      expect(Object.fromEntries(headers)).toMatchObject({
        'content-type': 'application/wasm',
        'cross-origin-embedder-policy': 'require-corp',
        'referrer-policy': 'no-referrer',
        'content-security-policy': expect.stringContaining("default-src 'none'"),
      });
    }
  });

  it('leaves models and other pages to the network', () => {
    const app = appOf('a');
    expect(get(app, 'hub/tiny/llama/resolve/main/config.json')).toBeNull();
    expect(get(app, '../assets/index-a.js')).toBeNull();
  });
});
