import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { DiskFolder } from '../hosts/node/disk-folder.ts';
import { startMockHub } from '../testing/mock-hub.ts';
import { useScratch } from '../testing/scratch.ts';
import { tinyModel } from '../testing/tiny-model.ts';
import { retrying } from './download.ts';
import { MANIFEST_FILE } from './folder.ts';
import { RateLimit } from './hub.ts';
import { install } from './install.ts';
import { changedFiles } from './manifest.ts';
import { hubRepository } from './repository.ts';

const WEIGHTS = 'model.safetensors';
const RETRAINED = tinyModel({ tamper: (_, values) => values.reverse() });
const folderOf = useScratch();
let hub, store, target, original, cutAt;

beforeEach(async () => {
  hub = await startMockHub();
  [store, target] = [new DiskFolder(folderOf()), new DiskFolder(folderOf())];
  original = hub.repositories['tiny/llama'][WEIGHTS];
  cutAt = Math.floor(original.length * 0.4);
});
afterEach(() => hub.close());

const repository = (id = 'tiny/llama') =>
  hubRepository({ hubUrl: hub.url, id, revision: 'main' }, store, { pausesMs: [0, 0] });
const run = (options = {}) =>
  install({
    device: 'cpu',
    precision: 'f32',
    shaderF16: false,
    repository: repository(),
    target,
    onProgress: () => {},
    ...options,
  });
const held = (file = WEIGHTS, folder = store) => readFileSync(join(folder.location, file));
const expectHeld = (bytes, file = WEIGHTS) => expect(held(file).equals(bytes)).toBe(true);
const unfinished = () => readdirSync(store.location).filter((name) => name.endsWith('.download'));
const offsets = () => hub.downloads.map(({ from }) => from);

/** Leaves 40% of the weights on the disk. */
async function breakOff() {
  hub.mishap = 'cut';
  await expect(repository().pull(WEIGHTS)).rejects.toThrow(/broke off/);
  hub.mishap = null;
  hub.downloads.length = 0;
}

it("waits out the hub's rate limit from the first request on, says so, and names no referrer", async () => {
  hub.rateLimits = Array(4).fill({ 'retry-after': '0' });
  const phases = [];
  const patience = { pausesMs: [], onProgress: ({ phase }) => phases.push(phase) };
  const address = { hubUrl: hub.url, id: 'tiny/llama', revision: 'main' };
  const fetched = vi.spyOn(globalThis, 'fetch');
  await run({ repository: hubRepository(address, store, patience) });
  expectHeld(original);
  expect(phases).toEqual(Array(4).fill('throttled'));
  expect(new Set(fetched.mock.calls.map(([, init]) => init.referrerPolicy))).toEqual(
    new Set(['no-referrer']),
  );
  fetched.mockRestore();
});

describe('a broken download', () => {
  it.each([
    ['hub', true, []],
    ['mirror', true, []],
    ['plain', true, expect.arrayContaining([WEIGHTS])],
    ['bare', false, expect.arrayContaining([WEIGHTS])],
  ])('from a %s server: resumes is %s', async (manner, resumes, unchecked) => {
    hub.manner = manner;
    await breakOff();
    expect(await store.open(WEIGHTS)).toBeNull();
    const told = [];
    const { manifest } = await run({ onUnchecked: (files) => told.push(...files) });
    expect(offsets()).toEqual([resumes ? cutAt : 0]);
    expectHeld(original);
    expect([manifest.unchecked, told, unfinished()]).toEqual([unchecked, unchecked, []]);
  });

  it.each(['cut', 'refuse', 'flip'])('is tried again unasked: %s', async (mishap) => {
    hub.mishap = mishap;
    hub.onDownload = () => (hub.mishap = null);
    await repository().pull(WEIGHTS);
    expect(offsets()).toEqual([0, mishap === 'cut' ? cutAt : 0]);
    expectHeld(original);
  });

  it('starts over where the server ignores ranges', async () => {
    await breakOff();
    hub.honoursRanges = false;
    await repository().pull(WEIGHTS);
    expect(offsets()).toEqual([cutAt]);
    expectHeld(original);
  });

  it.each([
    ['killed', () => spawnSync('node', ['-v']).pid, true],
    ['running', () => process.pid, false],
  ])('of a %s process', async (_, pidOf, isTaken) => {
    await breakOff();
    const path = join(store.location, unfinished()[0]);
    renameSync(path, path.replace(/download$/, `${pidOf()}-0123abcd.download`));
    await repository().pull(WEIGHTS);
    expect([offsets(), unfinished().length]).toEqual(isTaken ? [[cutAt], 0] : [[0], 1]);
  });

  it('ends as the true file, whatever was left of it', async () => {
    await breakOff();
    const path = join(store.location, unfinished()[0]);
    const length = fc.oneof(fc.nat(original.length), fc.constantFrom(0, original.length));
    const leftovers = fc.asyncProperty(
      length,
      fc.uint8Array({ maxLength: 3 }),
      async (kept, junk) => {
        await store.remove(WEIGHTS);
        writeFileSync(path, Buffer.concat([original.subarray(0, kept), junk]));
        await repository().pull(WEIGHTS);
        expectHeld(original);
      },
    );
    await fc.assert(leftovers, { seed: 1, numRuns: 12 });
  });
});

describe('what is not the file is never kept', () => {
  it('a flipped byte', async () => {
    hub.mishap = 'flip';
    await expect(run()).rejects.toThrow(/does not match the hub's hash/);
    expect([offsets(), await store.heldBytes(WEIGHTS)]).toEqual([[0, 0], 0]);
  });

  it.each(['hub', 'plain'])('a sign-in page, which costs no progress (%s)', async (manner) => {
    hub.manner = manner;
    await breakOff();
    hub.mishap = 'web-page';
    await expect(run()).rejects.toThrow(/web page arrived/);
    expect([await store.open(WEIGHTS), await store.heldBytes(WEIGHTS)]).toEqual([null, cutAt]);
  });

  it('a cached copy that has gone bad', async () => {
    await store.write(WEIGHTS, [RETRAINED[WEIGHTS]]);
    await run();
    expectHeld(original);
  });

  it('a damaged file that came with no hash', async () => {
    hub.manner = 'bare';
    hub.repositories['tiny/llama'][WEIGHTS] = new Uint8Array(original.length).fill(7);
    await expect(run()).rejects.toThrow(/damaged/);
    expect(await store.open(WEIGHTS)).toBeNull();
  });
});

describe('a revision that moves', () => {
  it.each(['hub', 'plain'])('between two attempts is not spliced (%s)', async (manner) => {
    hub.manner = manner;
    await breakOff();
    hub.repositories['tiny/llama'] = RETRAINED;
    await run();
    expect([offsets(), unfinished()]).toEqual([[0], []]);
    expectHeld(RETRAINED[WEIGHTS]);
  });

  it.each(['hub', 'plain'])('just before the rest is asked for (%s)', async (manner) => {
    hub.manner = manner;
    await breakOff();
    const stale = repository();
    await stale.size(WEIGHTS);
    hub.repositories['tiny/llama'] = RETRAINED;
    await run({ repository: stale });
    expectHeld(RETRAINED[WEIGHTS]);
  });

  it('between two shards gives files of one commit, and fetches only what changed', async () => {
    const later = tinyModel({
      ...{ family: 'qwen3', dtype: 'F32', shards: 3, config: { rope_theta: 900 } },
      tamper: (name, values) => name === 'model.norm.weight' && values.reverse(),
    });
    hub.onDownload = () => (hub.repositories['tiny/qwen3'] = later);
    const { manifest } = await run({ repository: repository('tiny/qwen3') });
    for (const [file, bytes] of Object.entries(later)) expectHeld(bytes, file);
    expect(hub.downloads.map(({ file }) => file[6]).join('')).toBe('1223');
    expect(hub.requests.at(-1)).toContain(`/resolve/${manifest.commit}/`);
  });
});

describe('storage', () => {
  it('that is too small is refused before any weights are fetched', async () => {
    vi.spyOn(target, 'freeBytes').mockResolvedValue(100_000);
    await expect(run()).rejects.toThrow(/needs 0.2 MB of storage, and 0.1 MB are free/);
    expect(hub.downloads).toEqual([]);
  });

  it('that runs out midway is named, and the partial data dropped', async () => {
    await breakOff();
    vi.spyOn(target, 'freeBytes').mockResolvedValueOnce(1e9).mockResolvedValue(10_000);
    const resume = store.resume.bind(store);
    store.resume = async (file, version) => {
      const partial = await resume(file, version);
      const append = () => Promise.reject(new DOMException('', 'QuotaExceededError'));
      return file === WEIGHTS ? Object.assign(partial, { append }) : partial;
    };
    await expect(run()).rejects.toMatchObject({
      code: 'storage-full',
      message: expect.stringMatching(/ran out.*needs 0.1 MB of storage, and 0.0 MB are free/),
    });
    expect([unfinished(), await target.heldBytes()]).toEqual([[], 0]);
  });
});

describe('an installed model', () => {
  const rewrite = (manifest) =>
    target.write(MANIFEST_FILE, [Buffer.from(JSON.stringify(manifest))]);

  it.each([
    ['tokenizer.json', 0],
    ['model.quantised-0', 1],
  ])('has a flipped byte in %s found and mended', async (file, downloads) => {
    const { manifest } = await run({ precision: 'q8' });
    const whole = held(file, target);
    await target.write(file, [whole.map((byte, at) => byte ^ +(at === 99))]);
    const damaged = await changedFiles(target, manifest.files);
    expect(damaged).toEqual([file]);

    await rewrite({ ...manifest, damaged });
    rmSync(store.location, { recursive: true });
    hub.downloads.length = 0;
    expect((await run({ precision: 'q8' })).manifest).toEqual(manifest);
    expect([held(file, target).equals(whole), hub.downloads.length]).toEqual([true, downloads]);
  });
});

describe('a rate limit', () => {
  beforeEach(() => void vi.useFakeTimers({ now: 0 }));
  afterEach(() => void vi.useRealTimers());

  /** The seconds at which a hub that limits until `until` is asked, and how it ends. */
  async function ask(until: number, headers: Record<string, string> = {}) {
    const seconds: number[] = [];
    const attempt = async () => {
      seconds.push(Date.now() / 1000);
      if (seconds.at(-1) < until) throw new RateLimit('a/b', new Headers(headers));
      return 'arrived';
    };
    const ending = retrying(attempt, {}).catch(({ message }) => message);
    await vi.runAllTimersAsync();
    return { seconds, ending: await ending };
  }

  it.each([
    { 'retry-after': '200' },
    { 'retry-after': new Date(200_000).toUTCString() },
    { ratelimit: '"resolvers";r=0;t=200' },
  ])('waits as long as the hub says in %o', async (headers) => {
    expect(await ask(200, headers)).toEqual({ seconds: [0, 200], ending: 'arrived' });
  });

  it('outlasts the window of five minutes where the hub names no wait', async () => {
    expect((await ask(300)).ending).toBe('arrived');
  });

  it('gives up on a limit that stays, and at once on one that is said to last for hours', async () => {
    expect(await ask(Infinity, { 'retry-after': '7200' })).toMatchObject({ seconds: [0] });
    expect((await ask(Infinity)).ending).toMatch(/too many requests.*Try again in five minutes/);
  });
});
