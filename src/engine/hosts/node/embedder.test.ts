import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { EMBEDDER, EMBEDDER_GRAPH } from '../../external/embeddings/spec.ts';
import { similarity } from '../../../reflection/retrieval/rank.ts';
import { startMockHub } from '../../testing/mock-hub.ts';
import { fetchEmbedder, loadNativeEmbedder } from './embedder.ts';
import { pullModel } from '../../../../cli/pull.ts';
import { startServer } from '../../../../cli/server/server.ts';

async function setUp() {
  const [hub, root] = [await startMockHub(), await mkdtemp(join(tmpdir(), 'second-thought-'))];
  vi.stubEnv('HF_ENDPOINT', hub.url).stubEnv('SECOND_THOUGHT_CACHE', join(root, 'device'));
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await hub.close();
    await rm(root, { recursive: true });
  });
  return { hub, root };
}

it('refuses a damaged download, mends a damaged file, and then needs no hub', async () => {
  const { hub } = await setUp();
  hub.mishap = 'flip';
  await expect(fetchEmbedder()).rejects.toThrow("does not match the hub's hash");
  hub.mishap = null;
  await writeFile(join((await fetchEmbedder()).location, EMBEDDER_GRAPH), 'rubbish');
  await fetchEmbedder();
  await hub.close();

  const embedder = await loadNativeEmbedder();
  const [one, again, other, long] = await embedder.embed(['abc', 'abc', 'xyz', 'a'.repeat(1e6)]);
  expect(similarity(one, again)).toBeCloseTo(1);
  expect(similarity(one, other)).toBeLessThan(0.5);
  expect(similarity(long, long)).toBeCloseTo(1);
});

it('reaches a room from what was pulled, and is not offered as a model to talk to', async () => {
  const { hub, root } = await setUp();
  const cache = { hubUrl: hub.url, cacheRoot: join(root, 'server') };
  await pullModel(EMBEDDER, cache);
  await hub.close();
  const server = await startServer({
    ...cache,
    port: 0,
    host: '127.0.0.1',
    appFolder: root,
    allowed: [],
  });
  onTestFinished(server.close);
  vi.stubEnv('HF_ENDPOINT', `${server.url}hub/`);
  expect(await (await fetchEmbedder()).open(EMBEDDER_GRAPH)).not.toBeNull();
  expect((await server.describe()).models).toEqual([]);
});
