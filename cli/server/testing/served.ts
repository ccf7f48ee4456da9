import { once } from 'node:events';
import { createServer, get, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterEach, beforeEach } from 'vitest';
import { startMockHub, type MockHub } from '../../../src/engine/testing/mock-hub.ts';
import { useScratch } from '../../../src/engine/testing/scratch.ts';
import { pullModel, type PullOptions } from '../../pull.ts';
import { startServer, type ServerOptions } from '../server.ts';

export const WEIGHTS = 'hub/tiny/llama/resolve/main/model.safetensors';
export const CONFIG = 'hub/tiny/llama/resolve/main/config.json';
export const named = (id: string, revision = 'main') => ({ id, revision });
export const bytesOf = async (response) => Buffer.from(await (await response).arrayBuffer());

/** Gives each test a mock hub and an empty cache, and closes all that it starts. */
export function useServers() {
  const folderOf = useScratch();
  const open: { close(): unknown }[] = [];
  const sources = () => ({
    hubUrl: world.hub.url,
    cacheRoot: world.cacheRoot,
    libraryPrefix: world.libraryPrefix,
  });
  const world = {
    folderOf,
    hub: null as unknown as MockHub,
    cacheRoot: '',
    libraryPrefix: '',
    weights: () => Buffer.from(world.hub.repositories['tiny/llama']['model.safetensors']),
    pull: (id: string, options: Partial<PullOptions> = {}) =>
      pullModel(named(id), { ...sources(), ...options }),
    async serve(options: Partial<ServerOptions> = {}) {
      const page = Buffer.from('<p>app</p>');
      const appFolder = folderOf({ 'index.html': page, 'sw.js': page, 'assets/a.js': page });
      const base = { port: 0, host: '127.0.0.1', appFolder };
      const server = await startServer({ ...base, ...sources(), ...options });
      open.push(server);
      return server;
    },
    /** Any other server, such as a second host. Returns its address. */
    async mock(handle: RequestListener) {
      const server = createServer(handle).listen(0, '127.0.0.1');
      await once(server, 'listening');
      open.push({ close: () => server.close().closeAllConnections() });
      return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    },
  };
  beforeEach(async () => {
    open.push((world.hub = await startMockHub()));
    world.cacheRoot = folderOf();
    world.libraryPrefix = `${world.hub.url}libraries/`;
  });
  afterEach(() => Promise.all(open.splice(0).map((each) => each.close())));
  return world;
}

/** Sends the path and headers exactly as given, which `fetch` does not. */
export function statusOf({ port }: { port: number }, path: string, headers = {}) {
  return new Promise((resolve, reject) =>
    get({ hostname: '127.0.0.1', port, path: `/${path}`, headers }, (response) =>
      resolve(response.resume().statusCode),
    ).on('error', reject),
  );
}
