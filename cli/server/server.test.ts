import { get } from 'node:http';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { startMockHub } from '../../workers/engines/onnx/testing/mock-hub.ts';
import { useScratch } from '../../workers/engines/onnx/testing/scratch.ts';
import { startServer } from './server.ts';

const WEIGHTS = 'hub/tiny/llama/resolve/main/model.safetensors';
const folderOf = useScratch();
let hub, server, options;

beforeEach(async () => {
  hub = await startMockHub();
  const appFolder = folderOf({ 'index.html': Buffer.from('<p>app</p>') });
  options = { port: 0, host: '127.0.0.1', appFolder, hubUrl: hub.url, cacheRoot: folderOf() };
  server = await startServer(options);
});
afterEach(() => Promise.all([server.close(), hub.close()]));

const bytesOf = async (response) => Buffer.from(await (await response).arrayBuffer());
const isWhole = (bytes) => bytes.equals(hub.repositories['tiny/llama']['model.safetensors']);

/** Sends the path and headers exactly as given, which `fetch` does not. */
function statusOf(path, headers = {}) {
  const { hostname, port } = new URL(server.url);
  return new Promise((resolve) =>
    get({ hostname, port, path, headers }, (response) => resolve(response.resume().statusCode)),
  );
}

it('serves the app with the headers that threads need, and no page for a missing file', async () => {
  const response = await fetch(server.url);
  expect(await response.text()).toBe('<p>app</p>');
  expect(response.headers.get('cross-origin-opener-policy')).toBe('same-origin');
  expect(response.headers.get('cross-origin-embedder-policy')).toBe('require-corp');
  expect(await statusOf('/assets/missing.js')).toBe(404);
});

it('says when the port is taken', async () => {
  const port = Number(new URL(server.url).port);
  await expect(startServer({ ...options, port })).rejects.toThrow(/in use.*--port/);
});

describe('the mirror', () => {
  it('streams one download to every client that asks meanwhile', async () => {
    hub.mishap = 'stall';
    const responses = await Promise.all([1, 2, 3].map(() => fetch(server.url + WEIGHTS)));
    hub.resume();
    for (const response of responses) expect(isWhole(await bytesOf(response))).toBe(true);
    expect(hub.requests).toHaveLength(1);
  });

  it('answers as before when the hub is gone, for files that it lacks too', async () => {
    const absent = '/hub/tiny/llama/resolve/main/chat_template.jinja';
    await bytesOf(fetch(`${server.url}hub/tiny/llama/resolve/main/config.json`));
    await bytesOf(fetch(server.url + WEIGHTS));
    await statusOf(absent);
    await hub.close();
    expect(isWhole(await bytesOf(fetch(server.url + WEIGHTS)))).toBe(true);
    expect(await statusOf(absent)).toBe(404);
    expect(await statusOf('/hub/tiny/qwen2/resolve/main/config.json')).toBe(502);
  });

  it.each(['cut', 'web-page', 'refuse'])('keeps nothing after a mishap: %s', async (mishap) => {
    hub.mishap = mishap;
    const failed = await fetch(server.url + WEIGHTS)
      .then((response) => response.arrayBuffer().then(() => !response.ok))
      .catch(() => true);
    expect(failed).toBe(true);
    hub.mishap = null;
    await vi.waitFor(async () =>
      expect(isWhole(await bytesOf(fetch(server.url + WEIGHTS)))).toBe(true),
    );
  });

  it('gives up a download that its last client has cancelled', async () => {
    hub.mishap = 'endless';
    await (await fetch(server.url + WEIGHTS)).body.cancel();
    await vi.waitFor(() => expect(hub.requests).toContain('hung up'), { timeout: 30_000 });
  });

  it('passes on a refusal', async () => {
    expect(await statusOf('/hub/tiny/nothing/resolve/main/config.json')).toBe(401);
  });

  it('is no open proxy', async () => {
    for (const path of [
      `/hub/${hub.url}tiny/llama/resolve/main/config.json`,
      '/hub/../../resolve/main/config.json',
      '/hub/tiny/llama/resolve/..%2F..%2Fx/config.json',
      '/hub/tiny/llama/resolve/main/../../config.json',
      '/hub/tiny/llama/resolve/main/run.sh',
      '/hub/api/whoami',
    ]) {
      expect(await statusOf(path), path).toBe(400);
    }
    expect(await statusOf(`/${WEIGHTS}`, { 'sec-fetch-site': 'cross-site' })).toBe(403);
    expect(await statusOf(`/${WEIGHTS}`, { host: 'rebound.example' })).toBe(403);
    expect((await fetch(server.url + WEIGHTS, { method: 'POST' })).status).toBe(405);
    expect(hub.requests).toEqual([]);
  });
});
