import fc from 'fast-check';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { DiskFolder } from '../hosts/node/disk-folder.ts';
import { startMockHub } from '../testing/mock-hub.ts';
import { useScratch } from '../testing/scratch.ts';
import { memoryFile } from '../testing/tiny-gguf.ts';
import { quantise } from '../weights/quantise.ts';
import { openSafetensors } from '../weights/safetensors.ts';
import { install } from './install.ts';
import { QuantisingSink } from './quantising-sink.ts';
import { hubRepository } from './repository.ts';

const FILE = 'model.safetensors';
const folderOf = useScratch();
const chooseFormat = (_, { shape, format }) => (shape[1] === 64 ? 'Q5_0' : format);
let hub, checkpoint;
beforeAll(async () => {
  hub = await startMockHub();
  checkpoint = hub.repositories['tiny/llama'][FILE];
});
beforeEach(() => Object.assign(hub, { mishap: null, downloads: [] }));
afterAll(() => hub.close());

const repositoryIn = (store) =>
  hubRepository({ hubUrl: hub.url, id: 'tiny/llama', revision: 'main' }, store, { pausesMs: [1] });
const sinkIn = (store) => new QuantisingSink(store, FILE, chooseFormat, 20_000);

async function expectQuantised(store, sink) {
  const [found, sources] = [
    await openSafetensors(store, sink.parts),
    await openSafetensors({ open: async () => memoryFile(checkpoint) }, [FILE]),
  ];
  expect([...found.keys()]).toEqual([...sources.keys()]);
  for (const [name, source] of sources) {
    const [floats, format] = [await source.read(0, source.shape[0]), chooseFormat(name, source)];
    const expected = format === 'BF16' ? floats : quantise(floats, 'BF16', format);
    expect(Buffer.compare(await found.get(name).read(0, source.shape[0]), expected)).toBe(0);
  }
}

it('writes the same weights however the bytes arrive', async () => {
  const cut = fc.oneof(fc.nat(3000), fc.nat(12), fc.nat(checkpoint.length));
  const check = async (cuts) => {
    const store = new DiskFolder(folderOf());
    const sink = await sinkIn(store).resume('v', { size: checkpoint.length, hash: null });
    const edges = [0, ...cuts.sort((a, b) => a - b), checkpoint.length];
    for (const [at, start] of edges.entries())
      await sink.append(checkpoint.subarray(start, edges[at + 1]));
    await sink.finish();
    await expectQuantised(store, sink);
  };
  await fc.assert(fc.asyncProperty(fc.array(cut, { maxLength: 30, size: 'max' }), check), {
    seed: 1,
    numRuns: 15,
  });
});

it('resumes from the last byte, and after a reload from the last part, with its hash intact', async () => {
  const store = new DiskFolder(folderOf());
  const first = sinkIn(store);
  hub.mishap = 'cut';
  await expect(repositoryIn(store).pull(FILE, undefined, first)).rejects.toThrow(/broke off/);
  await first.end(false);
  const reached = Math.floor(0.4 * checkpoint.length);
  expect(hub.downloads.at(-1).from).toBe(reached);

  hub.mishap = null;
  const second = sinkIn(store);
  await repositoryIn(store).pull(FILE, undefined, second);
  expect(hub.downloads.at(-1).from).toBeGreaterThan(reached / 2);
  await expectQuantised(store, second);
});

it("keeps nothing of a download that does not match the hub's hash", async () => {
  const store = new DiskFolder(folderOf());
  hub.mishap = 'flip';
  await expect(repositoryIn(store).pull(FILE, undefined, sinkIn(store))).rejects.toThrow(
    /does not match/,
  );
  expect(await store.heldBytes()).toBe(0);
});

it('never stores the checkpoint where the download and the model share a folder', async () => {
  const target = new DiskFolder(folderOf());
  let most = 0;
  const onProgress = () => {
    const sizes = readdirSync(target.location).map(
      (name) => readFileSync(join(target.location, name)).length,
    );
    most = Math.max(
      most,
      sizes.reduce((sum, size) => sum + size, 0),
    );
  };
  const wish = { device: 'wasm', precision: 'q4', shaderF16: false };
  const { manifest } = await install({
    ...wish,
    repository: repositoryIn(target),
    target,
    onProgress,
  });
  expect(manifest).toMatchObject({ route: 'rewritten', precision: 'q4', unchecked: [] });
  expect(most).toBeGreaterThan(0.3 * checkpoint.length);
  expect(most).toBeLessThan(0.7 * checkpoint.length);
});
