import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { startServer } from '../../cli/server/server.ts';
import { startMockHub, type MockHub } from '../../src/engine/testing/mock-hub.ts';

export interface TinyApp {
  /** The built app, served with a mirror of `hub` and an empty cache. */
  url: string;
  hub: MockHub;
  close(): Promise<void>;
}

export async function startTinyApp(
  appFolder = process.env.SECOND_THOUGHT_TEST_BUILD ?? 'dist',
): Promise<TinyApp> {
  const hub = await startMockHub();
  const cacheRoot = await mkdtemp(join(tmpdir(), 'second-thought-'));
  const server = await startServer({
    port: 0,
    host: '127.0.0.1',
    appFolder: resolve(appFolder),
    hubUrl: hub.url,
    cacheRoot,
  });
  return {
    url: server.url,
    hub,
    async close() {
      await server.close();
      await hub.close();
      await rm(cacheRoot, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
