import fc from 'fast-check';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { findHub, mirrorModels } from '../../src/engine/hosts/mirror.ts';
import { writeFiles } from '../../src/engine/testing/tiny-model.ts';
import { isLoopback } from './http.ts';
import { CONFIG, named, statusOf, useServers, WEIGHTS } from './testing/served.ts';

const QWEN = 'hub/tiny/qwen2/resolve/main/config.json';
const world = useServers();
afterEach(() => void vi.unstubAllGlobals().unstubAllEnvs());

describe('the app', () => {
  it('comes with the headers that threads need, and is never cached past an update', async () => {
    const server = await world.serve();
    for (const path of ['', 'index.html', 'sw.js']) {
      const response = await fetch(server.url + path);
      expect(await response.text()).toBe('<p>app</p>');
      expect(Object.fromEntries(response.headers)).toMatchObject({
        'cross-origin-opener-policy': 'same-origin',
        'cross-origin-embedder-policy': 'require-corp',
        'cache-control': 'no-cache',
      });
      expect(response.headers.has('etag') || response.headers.has('last-modified')).toBe(false);
    }
    const etag = (await fetch(`${server.url}assets/a.js`)).headers.get('etag');
    expect(await statusOf(server, 'assets/a.js', { 'if-none-match': etag })).toBe(304);
  });

  it('answers 404 for all that is not one of its files, and survives a bad range', async () => {
    const folder = world.folderOf({ 'app/index.html': Buffer.of(1), secret: Buffer.of(1) });
    writeFiles(folder, { 'app/.env': Buffer.of(1), 'app/assets/a.js': Buffer.alloc(9) });
    const server = await world.serve({ appFolder: join(folder, 'app') });
    const paths =
      'chat assets assets/ assets/b.js .env ../secret %2e%2e%2fsecret ..%5csecret %00 %';
    for (const path of paths.split(' ')) expect(await statusOf(server, path), path).toBe(404);
    expect(await statusOf(server, 'assets/a.js', { range: 'bytes=5-2' })).toBe(416);
  });

  it('says when the port is taken', async () => {
    const { port } = await world.serve();
    await expect(world.serve({ port })).rejects.toThrow(/in use.*--port/);
  });
});

describe('who may fetch what', () => {
  it('serves a room the pulled and the allowed, and asks the hub about no other', async () => {
    await world.pull('tiny/llama');
    const problems = [];
    const allowed = [named('tiny/qwen3')];
    const room = await world.serve({ allowed, onProblem: (line) => problems.push(line) });
    // The owner's own use of a model does not offer it to the room.
    expect(await statusOf(await world.serve(), QWEN)).toBe(200);
    world.hub.requests.length = 0;

    expect(await statusOf(room, WEIGHTS)).toBe(200);
    expect(await statusOf(room, CONFIG.replace('config', 'other'))).toBe(404);
    for (const path of [QWEN, CONFIG.replace('main', 'v2'), CONFIG.replace('llama', 'LLAMA')]) {
      expect(await statusOf(room, path), path).toBe(403);
    }
    expect(world.hub.requests).toEqual([]);
    expect(problems[0]).toMatch(/tiny\/qwen2@main was asked for.*pull/);
    expect(await statusOf(room, QWEN.replace('qwen2', 'qwen3'))).toBe(200);
  });

  it('tells the page which models those are, a new pull included', async () => {
    const room = await world.serve({ allowed: [named('tiny/qwen3', 'refs/pr/1')] });
    await world.pull('tiny/llama');
    vi.stubGlobal('location', { href: `${room.url}#/models` });
    expect(await findHub()).toBe(`${room.url}hub/`);
    expect(await mirrorModels()).toEqual([named('tiny/llama'), named('tiny/qwen3', 'refs/pr/1')]);
    const staticHost = await world.mock((_, response) => response.end('<!doctype html>'));
    for (const href of [(await world.serve()).url, staticHost]) {
      vi.stubGlobal('location', { href });
      expect(await mirrorModels()).toBeNull();
    }
  });

  it('takes only its own machine for loopback', () => {
    const names = ['localhost', 'a.localhost', '127.0.0.2', '::1', '0.0.0.0', '::', '127.example'];
    expect(names.filter(isLoopback)).toEqual(names.slice(0, 4));
  });

  it('is driven by no page but its own', async () => {
    const server = await world.serve();
    for (const headers of [
      { 'sec-fetch-site': 'cross-site' },
      { 'sec-fetch-site': 'same-site' },
      { origin: 'https://elsewhere.example' },
      { origin: 'http://127.0.0.1:1' },
      { origin: 'null' },
      { host: 'rebound.example' },
      { host: `0.0.0.0:${server.port}` },
    ]) {
      expect(await statusOf(server, WEIGHTS, headers), JSON.stringify(headers)).toBe(403);
      expect(await statusOf(server, 'hub/mirror.json', headers)).toBe(403);
    }
    expect((await fetch(server.url + WEIGHTS, { method: 'POST' })).status).toBe(405);
    expect(world.hub.requests).toEqual([]);
    expect(await statusOf(server, CONFIG, { origin: server.url.slice(0, -1) })).toBe(200);
  });

  it('is no open proxy, and takes no path that could leave the cache', async () => {
    const server = await world.serve();
    const escape = fc.constantFrom(
      '../',
      '..%2F',
      '%2e%2e/',
      '..\\',
      '%5c',
      '%00',
      './',
      '//',
      '%252e',
    );
    const starts = [4, 9, 23, 28];
    const property = fc.asyncProperty(
      fc.array(escape, { minLength: 1, maxLength: 4 }),
      fc.constantFrom(...starts),
      async (parts, at) => {
        const path = CONFIG.slice(0, at) + parts.join('') + CONFIG.slice(at);
        expect(await statusOf(server, path), path).toBe(400);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 60 });
    const others = ['run.sh', '.pulled', 'config.json.facts'].map(
      (file) => CONFIG.slice(0, 28) + file,
    );
    for (const path of [...others, 'hub/api/whoami', `hub/${world.hub.url}${CONFIG.slice(4)}`]) {
      expect(await statusOf(server, path), path).toBe(400);
    }
    expect(world.hub.requests).toEqual([]);
  });

  it('follows no link out of the cache, to read or to write', async () => {
    const outside = world.folderOf({ 'main/config.json': Buffer.from('"secret"') });
    const cached = join(world.cacheRoot, 'hub/tiny/llama/main');
    mkdirSync(cached, { recursive: true });
    symlinkSync(join(outside, 'main/config.json'), join(cached, 'config.json'));
    symlinkSync(outside, join(world.cacheRoot, 'hub/tiny/qwen2'), 'junction');
    const server = await world.serve();
    for (const path of [CONFIG, QWEN, QWEN.replace('config', 'tokenizer')]) {
      expect(await statusOf(server, path), path).toBe(403);
    }
    await expect(world.pull('tiny/qwen2')).rejects.toThrow(/symbolic link/);
    expect(world.hub.requests).toEqual([]);
  });

  it("sends the owner's token to the hub alone, and only for a pull", async () => {
    const seen = { hub: new Set(), store: new Set() };
    const redirecting = (name, to) =>
      world.mock(({ url, headers }, response) => {
        seen[name].add(headers.authorization ?? headers.cookie);
        response.writeHead(307, { location: to + url.slice(1) }).end();
      });
    world.hub.manner = 'mirror';
    const hubUrl = await redirecting('hub', await redirecting('store', world.hub.url));
    vi.stubEnv('HF_TOKEN', 'owner');
    const server = await world.serve({ hubUrl });
    const headers = { authorization: 'Bearer client', cookie: 'client' };
    expect(await statusOf(server, QWEN, headers)).toBe(200);
    expect([...seen.hub]).toEqual([undefined]);
    await world.pull('tiny/llama', { hubUrl, token: 'owner' });
    expect([[...seen.hub], [...seen.store]]).toEqual([[undefined, 'Bearer owner'], [undefined]]);
    expect([...(await fetch(server.url + CONFIG)).headers].join()).not.toContain('owner');
  });
});
