import { beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { selfTest } from '../../hosts/self-test.ts';
import { loadLocalModel } from '../../hosts/node/host.ts';
import { range } from '../../runtime/decoder.ts';
import { PUBLIC_HUB } from '../../spec.ts';
import { useScratch } from '../../testing/scratch.ts';
import { tinyModel } from '../../testing/tiny-model.ts';
import { MLC_BUILDS, MLC_CONTEXT_LENGTH, mlcBuildOf } from './builds.ts';
import { deleteMlcBuild, listMlcBuilds, verifyMlcBuild } from './store.ts';
import { BUILD_ID, logitsSource, useStandIn } from './testing/stand-in.ts';
import { SHARD_BYTES } from './testing/tiny-build.ts';

const folderOf = useScratch();
const standIn = useStandIn();
const build = mlcBuildOf(BUILD_ID);
const prompt = range(40, 70);

const fault = (code, message) => ({ code, message: expect.stringMatching(message) });
const storedKey = (file) => [...standIn.browser.stored.keys()].find((key) => key.endsWith(file));
const shardsFetched = () => standIn.hub.downloads.splice(0).map(({ file }) => file);

beforeAll(async () => {
  standIn.weights = await logitsSource(folderOf(tinyModel()));
});
beforeEach(() => {
  standIn.reset();
  shardsFetched();
});

it("lists each build as WebLLM's own records do", () => {
  for (const { id, libraryUrl, vramBytes, needsF16, downloadBytes } of MLC_BUILDS) {
    const record = standIn.webLlm.prebuiltAppConfig.model_list.find(
      ({ model_id }) => `mlc-ai/${model_id}` === id,
    );
    expect(record).toMatchObject({ model: PUBLIC_HUB + id, model_lib: libraryUrl });
    expect(record.overrides).toEqual({ context_window_size: MLC_CONTEXT_LENGTH });
    expect(record.model_manifest).toBeUndefined();
    expect(vramBytes).toBe(Math.round(record.vram_required_MB) * 2 ** 20);
    expect(needsF16).toBe(id.includes('f16'));
    expect(downloadBytes).toBeLessThan(vramBytes);
  }
  // Deleting a build deletes its library.
  expect(new Set(MLC_BUILDS.map(({ libraryFile }) => libraryFile)).size).toBe(MLC_BUILDS.length);
});

describe('before any download', () => {
  it.each([
    [
      /lacks shader-f16\. Choose mlc-ai\/Qwen3-0.6B-q4f32_1-MLC/,
      { id: 'mlc-ai/Qwen3-0.6B-q4f16_1-MLC' },
    ],
    [/not among the WebLLM builds/, { id: 'mlc-ai/Other-q4f32_1-MLC' }],
    [/only on a GPU/, { device: 'wasm' }],
    [/Leave out @v2/, { revision: 'v2' }],
    [/offers none/, {}, (browser) => (browser.hasGpu = false)],
    [/of 10, and this GPU has 8/, {}, ({ limits }) => (limits.maxStorageBuffersPerShaderStage = 8)],
  ])('refuses with %s', async (message, spec, weaken = () => {}) => {
    standIn.browser.features.clear();
    weaken(standIn.browser);
    await expect(standIn.load(spec)).rejects.toMatchObject(fault('unsupported-model', message));
    expect(standIn.fetched).toEqual([]);
  });

  it('is refused on the command line', async () => {
    await expect(loadLocalModel(BUILD_ID)).rejects.toMatchObject(
      fault('unsupported-model', /WebLLM.*browser/),
    );
    expect(standIn.fetched).toEqual([]);
  });
});

it("ends a reply on the stop tokens of a build's template, and not on its eos_token_id", async () => {
  const request = { prompt, maxTokens: 8 };
  const [{ tokens }] = await (await standIn.load()).generate(request);
  const [first] = tokens;
  const stop = tokens.findIndex(({ id }) => id !== first.id);

  standIn.reset();
  const files = standIn.hub.repositories[BUILD_ID];
  const config = JSON.parse(String(files['mlc-chat-config.json']));
  config.eos_token_id = first.id;
  config.conv_template.stop_token_ids = [tokens[stop].id];
  files['mlc-chat-config.json'] = Buffer.from(JSON.stringify(config));
  const [ended] = await (await standIn.load()).generate(request);
  expect([ended.finishReason, ended.tokens.length]).toEqual(['end', stop + 1]);
});

describe('downloads', () => {
  it('all go through a mirror, and are found again without it', async () => {
    const { info } = await standIn.load();
    expect(standIn.fetched.every((url) => url.startsWith(standIn.hub.url))).toBe(true);
    expect(standIn.fetched).toContain(`${standIn.hub.url}mlc-libraries/${build.libraryFile}`);
    const total = 3 * SHARD_BYTES;
    expect(standIn.progress.slice(-2)).toEqual([
      { phase: 'downloading', done: total, total },
      { phase: 'starting', done: 0, total: 0 },
    ]);
    expect(await listMlcBuilds()).toMatchObject([{ build, complete: true, hashesChecked: true }]);

    standIn.fetched.length = 0;
    expect((await standIn.load({}, PUBLIC_HUB)).info).toEqual(info);
    expect(standIn.fetched).toEqual([]);
  });

  it('try a shard again after a break or a rate limit', async () => {
    const { hub } = standIn;
    hub.mishap = 'cut';
    hub.onDownload = () => {
      if (hub.mishap) hub.rateLimits = [{ 'retry-after': '0' }];
      hub.mishap = null;
    };
    await standIn.load().finally(() => (hub.onDownload = undefined));
    expect(shardsFetched()).toEqual([0, 0, 1, 2].map((at) => `params_shard_${at}.bin`));
    expect(standIn.progress.map(({ phase }) => phase)).toContain('throttled');
    expect(Math.max(...standIn.progress.map(({ done }) => done))).toBe(3 * SHARD_BYTES);
  });

  it('are not called checked if one file came with no hash', async () => {
    await standIn.load();
    standIn.browser.stored.delete(storedKey('params_shard_1.bin'));
    const { manner } = standIn.hub;
    standIn.hub.manner = 'plain';
    await standIn.load().finally(() => (standIn.hub.manner = manner));
    expect(await listMlcBuilds()).toMatchObject([{ complete: true, hashesChecked: false }]);
  });

  it("take the library from its makers' address where there is no mirror", async () => {
    await standIn.load({}, PUBLIC_HUB);
    expect(standIn.fetched.filter((url) => !url.startsWith(PUBLIC_HUB))).toEqual([
      build.libraryUrl,
    ]);
  });

  it.each([
    ['cut', /broke off/],
    ['web-page', /A web page arrived/],
    ['flip', /does not match the hub's hash/],
  ])('keep no shard that is spoiled (%s), and go on from it', async (mishap, message) => {
    standIn.hub.onDownload = () => (standIn.hub.mishap = mishap);
    await expect(standIn.load()).rejects.toMatchObject(fault('download-broken', message));
    expect(await listMlcBuilds()).toMatchObject([{ complete: false }]);
    Object.assign(standIn.hub, { onDownload: undefined, mishap: null });
    shardsFetched();
    await standIn.load();
    expect(shardsFetched()).toEqual(['params_shard_1.bin', 'params_shard_2.bin']);
  });

  it.each([
    [
      'tensor-cache.json',
      '{"records":[{"dataPath":"../other/file.bin","nbytes":1}]}',
      /lists no shards/,
    ],
    ['tokenizer.json', '{"model":', /tokenizer.json is damaged/],
    ['tokenizer.json', '{}', /tokenizer.json is damaged/],
    ['params_shard_0.bin', 'short', /shorter than/],
    ['params_shard_0.bin', 'x'.repeat(SHARD_BYTES + 1), /too long/],
  ])('keep no %s that is damaged on the hub (%#)', async (file, text, message) => {
    standIn.hub.repositories[BUILD_ID][file] = Buffer.from(text);
    await expect(standIn.load()).rejects.toMatchObject(fault('download-broken', message));
    expect(storedKey(file)).toBeUndefined();
  });

  it.each([
    [/not a whole WebAssembly module/, () => new Response('<!doctype html>')],
    [/HTTP 404/, () => new Response('', { status: 404 })],
    [/connection failed/, () => Promise.reject(new TypeError('Failed to fetch'))],
  ])('stop short of the weights when the library fails with %s', async (message, library) => {
    standIn.library = library;
    await expect(standIn.load()).rejects.toMatchObject(fault('download-broken', message));
    expect([storedKey('.wasm'), shardsFetched()]).toEqual([undefined, []]);
  });

  it('say so when the hub is out of reach', async () => {
    await expect(standIn.load({}, 'http://localhost/hub/')).rejects.toMatchObject(
      fault('download-broken', /could not be reached/),
    );
  });

  it('are refused where there is no room, and dropped when it runs out', async () => {
    standIn.browser.freeBytes = SHARD_BYTES;
    await expect(standIn.load()).rejects.toMatchObject(fault('storage-full', /needs \d+ MB/));
    expect(shardsFetched()).toEqual([]);
    Object.assign(standIn.browser, { freeBytes: Infinity, freeFiles: 1 });
    await expect(standIn.load()).rejects.toMatchObject(fault('storage-full', /ran out/));
    expect(standIn.browser.stored.size).toBe(0);
  });

  it('are hashed at each load, and mended before they answer', async () => {
    await standIn.load();
    const flip = (file) => (standIn.browser.stored.get(storedKey(file)).bytes[0] ^= 1);
    flip('params_shard_1.bin');
    flip('tensor-cache.json');
    shardsFetched();
    await standIn.load();
    expect(shardsFetched()).toEqual(['params_shard_1.bin']);

    flip('params_shard_0.bin');
    standIn.hub.mishap = 'refuse';
    await expect(standIn.load()).rejects.toMatchObject(
      fault('download-broken', /damaged \(params_shard_0.bin\), and could not be mended/),
    );
  });

  it('are verified, repaired and deleted', async () => {
    await standIn.load();
    expect(await verifyMlcBuild(BUILD_ID)).toEqual({ damaged: [], unchecked: [] });
    standIn.browser.stored.get(storedKey('params_shard_1.bin')).bytes[9] ^= 1;
    standIn.browser.stored.delete(storedKey('.wasm'));
    const { damaged } = await verifyMlcBuild(BUILD_ID);
    expect(damaged).toEqual([build.libraryFile, 'params_shard_1.bin']);
    shardsFetched();
    await standIn.load();
    expect(shardsFetched()).toEqual(['params_shard_1.bin']);

    const other = `webllm/model ${PUBLIC_HUB}${MLC_BUILDS[0].id}/resolve/main/tokenizer.json`;
    standIn.browser.stored.set(other, standIn.browser.stored.get(storedKey('tokenizer.json')));
    await deleteMlcBuild(BUILD_ID);
    expect([...standIn.browser.stored.keys()]).toEqual([other]);
  });
});

describe('on the GPU', () => {
  async function loaded() {
    const model = await standIn.load();
    standIn.work.length = 0;
    return model;
  }

  it('computes no token twice while a prompt grows', async () => {
    const model = await loaded();
    await model.score(prompt, [1]);
    await model.score(prompt, [2, 3]);
    const [reply] = await model.generate({ prompt: [...prompt, 2, 3], maxTokens: 2 });
    const longer = [...prompt, 2, 3, ...reply.tokens.map(({ id }) => id), ...range(0, 250)];
    await model.generate({ prompt: longer, maxTokens: 1 });
    expect(standIn.work).toEqual([70, 1, 1, 1, 100, 100, 51]);
  });

  it("runs a probe's overlapping arms one by one, each read once", async () => {
    const model = await loaded();
    await model.score(prompt.slice(0, 68), prompt.slice(68));
    standIn.work.length = 0;
    const arms = [1, 2, 3].map((id) => model.generate({ prompt: [...prompt, id], maxTokens: 3 }));
    const usage = (await Promise.all(arms)).map(([{ cachedTokens }]) => cachedTokens);
    expect(standIn.work).toEqual([2, 1, 1, 'reset', 71, 1, 1, 'reset', 71, 1, 1]);
    expect(usage).toEqual([69, 0, 0]);
  });

  it('reads an interrupted reply again in one pass, and goes on', async () => {
    const model = await loaded();
    const request = { prompt, maxTokens: 6, background: true };
    let urgent;
    await model.generate(request, () => (urgent ??= model.score([1, 2], [3])));
    expect(standIn.work).toEqual([70, 'reset', 2, 'reset', 71, 1, 1, 1, 1]);
  });

  it('agrees with itself in the test after loading, which random weights then fail', async () => {
    await expect(selfTest(await loaded())).rejects.toMatchObject(
      fault('bad-logits', /could not repeat/),
    );
  });

  it('reports a lost device, which WebLLM only logs, and the call settles', async () => {
    const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
    const model = await loaded();
    const streamed = [];
    const call = model.generate({ prompt, maxTokens: 50 }, (token) => {
      if (streamed.push(token) === 3) standIn.browser.device.lose({ reason: 'destroyed' });
    });
    await expect(call).rejects.toMatchObject({ code: 'engine-died' });
    expect(standIn.faults).toMatchObject([fault('engine-died', /out of memory.*ONNX/)]);
    expect(streamed.length).toBeGreaterThanOrEqual(3);
    logged.mockRestore();
  });

  it('reports an error that no one captured', async () => {
    await loaded();
    const error = new Error('Buffer is invalid\nwhile encoding');
    standIn.browser.device.dispatchEvent(Object.assign(new Event('uncapturederror'), { error }));
    expect(standIn.faults).toMatchObject([fault('engine-died', /\(Buffer is invalid\)/)]);
  });
});
