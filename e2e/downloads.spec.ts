import { test as base, expect, type Page } from '@playwright/test';
import { unzipSync } from 'fflate';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import sirv from 'sirv';
import { MIRROR_MARKER } from '../src/engine/hosts/mirror.ts';
import { startMockHub, type MockHub } from '../src/engine/testing/mock-hub.ts';
import { fixture, idsOf, TINY_REFERENCE } from '../src/engine/testing/reference.ts';
import { PEFT_REFERENCE, tinyAdapter } from '../src/engine/testing/tiny-adapters.ts';
import { writeFiles, type Files } from '../src/engine/testing/tiny-model.ts';
import { buildEnginePage, generateIn } from './support/engine-page.ts';

const LLAMA = { id: 'tiny/llama', revision: 'main', device: 'wasm', precision: 'f32' };

/** The page meets the hub as it does from a static host: on another origin, redirects and all. */
const test = base.extend<{ hub: MockHub }>({
  async hub({ page }, use) {
    const [hub, files] = [await startMockHub(), sirv(await buildEnginePage())];
    const server = createServer((request, response) => {
      const path = request.url!.slice(1);
      if (path === MIRROR_MARKER.path) response.setHeader(MIRROR_MARKER.header, '1').end();
      else if (!path.startsWith('hub/')) files(request, response);
      else response.writeHead(307, { location: hub.url + path.slice('hub/'.length) }).end();
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    await use(hub);
    server.close().closeAllConnections();
    await hub.close();
  },
});

const library = (page: Page, method: string, spec?: object) =>
  page.evaluate(([name, given]) => window.library[name](given), [method, spec]);

async function expectAnswersAs(page: Page, model, { greedyIds }) {
  const request = { prompt: TINY_REFERENCE.promptIds, maxTokens: greedyIds.length };
  const [{ tokens }] = await generateIn(page, model, [request]);
  expect(idsOf(tokens)).toEqual(greedyIds);
}

function flipByte(page: Page, folderEnd: string, file: string) {
  return page.evaluate(
    async ([end, name]) => {
      const models = await (await navigator.storage.getDirectory()).getDirectoryHandle('models');
      const folder = (await Array.fromAsync(models.values())).find((each) =>
        each.name.endsWith(end),
      );
      const handle = await folder.getFileHandle(name);
      const bytes = new Uint8Array(await (await handle.getFile()).arrayBuffer());
      bytes[bytes.length - 99] ^= 1;
      await new Blob([bytes]).stream().pipeTo(await handle.createWritable());
    },
    [folderEnd, file],
  );
}

test('a download cut at 40% resumes after a reload, and damage is found and repaired', async ({
  page,
  hub,
}) => {
  const cutAt = Math.floor(hub.repositories[LLAMA.id]['model.safetensors'].length * 0.4);
  hub.mishap = 'stall';
  await page.evaluate((spec) => void window.pool.acquire(window, [spec]), LLAMA);
  await expect
    .poll(async () => (await library(page, 'listModels'))[0]?.download?.done ?? 0)
    .toBeGreaterThan(cutAt);
  await page.reload();
  const [{ state, download }] = await library(page, 'listModels');
  expect([state, (download.done / download.total).toFixed(1)]).toEqual(['incomplete', '0.4']);

  hub.mishap = null;
  await expectAnswersAs(page, LLAMA, TINY_REFERENCE.cases.llama);
  expect(hub.downloads.map(({ from }) => from)).toEqual([0, cutAt]);
  const ready = await library(page, 'listModels');
  expect(ready).toMatchObject([
    { spec: LLAMA, state: 'ready', hashesChecked: true, download: null },
  ]);

  await flipByte(page, 'f32', 'model.safetensors');
  hub.requests.length = 0;
  const verdict = await library(page, 'verifyModel', LLAMA);
  expect([verdict, hub.requests]).toEqual([{ damaged: ['model.safetensors'], unchecked: [] }, []]);
  expect(await library(page, 'listModels')).toMatchObject([{ state: 'damaged' }]);
  expect(await page.evaluate((spec) => window.isInstalled(spec), LLAMA)).toBe(false);
  await library(page, 'repairModel', LLAMA);
  expect(await library(page, 'listModels')).toEqual(ready);

  // The quota shrinks once the download has begun, so the check beforehand cannot catch it.
  const qwen = { ...LLAMA, id: 'tiny/qwen3' };
  hub.mishap = 'stall';
  const failure = library(page, 'repairModel', qwen).catch(String);
  await expect.poll(() => hub.downloads.at(-1)?.file).toContain('model-1-of-3');
  const session = await page.context().newCDPSession(page);
  const origin = new URL(page.url()).origin;
  await session.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: ready[0].bytes + 3e5 });
  hub.mishap = null;
  hub.resume();
  expect(await failure).toMatch(/Storage ran out.*needs [\d.]+ MB.*free/);
  expect(await library(page, 'listModels')).toEqual(ready);
});

test('a picked folder, and an adapter on a model that is here, load with no hub', async ({
  page,
  hub,
}, info) => {
  async function add(name: string, files: Files, base?: object) {
    await page.setContent('<input type="file" webkitdirectory>');
    await page.locator('input').setInputFiles(writeFiles(info.outputPath(name), files));
    return page.evaluate(
      (given) =>
        window.library.addFolder([...document.querySelector('input')!.files!], undefined, given),
      base,
    );
  }
  await library(page, 'repairModel', LLAMA);
  await hub.close();

  await expect(add('gguf', { 'tuned.gguf': new Uint8Array(9) })).rejects.toThrow(
    /is not a GGUF file/,
  );
  const files = { ...hub.repositories['tiny/qwen3'], 'optimizer.pt': new Uint8Array(2e6) };
  const tuned = { ...LLAMA, ...(await add('my tune', files)), precision: null };
  await expectAnswersAs(page, tuned, TINY_REFERENCE.cases.qwen3);

  const adapter = tinyAdapter('plain', { base_model_name_or_path: '/mnt/gone/base' });
  await expect(add('lora', adapter)).rejects.toThrow(/Say which model it was trained on/);
  const base = { id: LLAMA.id, revision: 'main' };
  await expectAnswersAs(
    page,
    { ...LLAMA, ...(await add('lora', adapter, base)) },
    PEFT_REFERENCE.cases.plain,
  );
  const listed = await library(page, 'listModels');
  expect(listed).toMatchObject([
    { name: 'llama' },
    { name: 'lora', state: 'ready', base },
    { name: 'my tune', spec: tuned, state: 'ready', hashesChecked: false },
  ]);
  expect(listed[2].bytes).toBeLessThan(2e6);

  await library(page, 'deleteModel', listed[1].spec);
  await flipByte(page, 'source', 'tokenizer.json');
  await expect(library(page, 'repairModel', tuned)).rejects.toThrow(
    /tokenizer.json.*Add its folder or file again/,
  );
  await add('my tune', files);
  expect(await library(page, 'listModels')).toEqual([listed[0], listed[2]]);
  await library(page, 'eraseAllModels');
  expect(await library(page, 'listModels')).toEqual([]);
});

test('a checkpoint is quantised as it arrives, resumes after a reload, and is mended at load', async ({
  page,
  hub,
}) => {
  const spec = { ...LLAMA, id: 'tiny/qwen3', precision: 'q4' };
  const shards = Object.keys(hub.repositories[spec.id]).filter((name) =>
    name.endsWith('.safetensors'),
  );
  const shardBytes = shards.map((name) => hub.repositories[spec.id][name].length);
  hub.onDownload = () => (hub.mishap = 'stall');
  await page.evaluate((given) => void window.pool.acquire(window, [given]), spec);
  await expect.poll(() => hub.downloads.length).toBe(2);
  await page.reload();
  const [{ download }] = await library(page, 'listModels');
  expect(download.done).toBeGreaterThan(shardBytes[0]);

  Object.assign(hub, { mishap: null, onDownload: undefined });
  const fetched = () => hub.downloads.splice(0).map(({ file }) => file);
  const request = { prompt: TINY_REFERENCE.promptIds, maxTokens: 6 };
  const answer = async () => (await generateIn(page, spec, [request]))[0].tokens;
  fetched();
  const sound = await answer();
  expect(fetched()).toEqual(shards.slice(1));
  const [{ bytes, precision, hashesChecked }] = await library(page, 'listModels');
  expect([precision, hashesChecked]).toEqual(['q4', true]);
  expect(bytes).toBeLessThan(shardBytes.reduce((sum, size) => sum + size) / 2);

  await page.reload();
  await flipByte(page, 'q4', shards[1].replace('safetensors', 'quantised-0'));
  expect(await answer()).toEqual(sound);
  expect(fetched()).toContain(shards[1]);
  expect(await library(page, 'verifyModel', spec)).toEqual({ damaged: [], unchecked: [] });
});

test('what the first release installed answers with no network', async ({ page, hub }) => {
  await hub.close();
  const files = Object.entries(unzipSync(fixture('installed-at-42a8897.zip'))).map(
    ([path, bytes]) => {
      // These are Node's folders. A browser's are flat, and name no device but a GPU.
      const [folder, ...rest] = path.replace('%3Acpu', '').split('/');
      return [folder, rest.join('--'), Buffer.from(bytes).toString('base64')];
    },
  );
  await page.evaluate(async (all) => {
    const create = { create: true };
    const models = await (
      await navigator.storage.getDirectory()
    ).getDirectoryHandle('models', create);
    for (const [folder, name, bytes] of all) {
      const file = await (
        await models.getDirectoryHandle(folder, create)
      ).getFileHandle(name, create);
      await new Blob([Uint8Array.fromBase64(bytes)]).stream().pipeTo(await file.createWritable());
    }
  }, files);
  const states = async () => (await library(page, 'listModels')).map(({ state }) => state);
  expect(await states()).toEqual(['ready', 'ready', 'ready']);

  await expectAnswersAs(page, LLAMA, TINY_REFERENCE.cases.llama);
  await expectAnswersAs(
    page,
    { ...LLAMA, id: 'tiny/lora', precision: null },
    PEFT_REFERENCE.cases.dora,
  );
  const greedyIds = TINY_REFERENCE.cases.qwen2.greedyIds.slice(0, 3);
  await expectAnswersAs(page, { ...LLAMA, id: 'tiny/qwen2', precision: 'q8' }, { greedyIds });
  expect(await states()).toEqual(['ready', 'ready', 'ready']);
});
