import fc from 'fast-check';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { describeOnHub } from '../../src/engine/files/hub.ts';
import { hubRepository } from '../../src/engine/files/repository.ts';
import { writeFiles } from '../../src/engine/testing/tiny-model.ts';
import { DiskFolder } from '../../src/engine/hosts/node/disk-folder.ts';
import { CHUNK_BYTES, sendFile } from './send-file.ts';
import { bytesOf, CONFIG, named, statusOf, useServers, WEIGHTS } from './testing/served.ts';

const FILE = 'model.safetensors';
const world = useServers();
let hub, server, weights, cached;

beforeEach(async () => {
  ({ hub } = world);
  server = await world.serve();
  weights = world.weights();
  cached = join(world.cacheRoot, 'hub/tiny/llama/main');
});

const ask = (headers = {}) => fetch(server.url + WEIGHTS, { headers });
const isWhole = async (response = ask()) => (await bytesOf(response)).equals(weights);
const addressOf = ({ url }) => ({ hubUrl: `${url}hub/`, ...named('tiny/llama') });
const heldWeights = () => readdirSync(cached).filter((name) => name.startsWith(FILE));

describe('as a hub', () => {
  it('tells the same size, hash and commit before, during and after a download, and offline', async () => {
    const { size, hash, commit } = await describeOnHub(
      { hubUrl: hub.url, ...named('tiny/llama') },
      FILE,
    );
    const expected = { size, hash, commit, etag: `"${hash}"` };
    expect(hash).toBe(createHash('sha256').update(weights).digest('hex'));
    expect(await describeOnHub(addressOf(server), FILE)).toEqual(expected);
    hub.mishap = 'stall';
    const response = await ask();
    expect(await describeOnHub(addressOf(server), FILE)).toEqual(expected);
    hub.resume();
    await bytesOf(response);
    await hub.close();
    expect(await describeOnHub(addressOf(await world.serve()), FILE)).toEqual(expected);
  });

  it('claims no hash where the hub gave none, and keeps one validator', async () => {
    hub.manner = 'plain';
    const before = await describeOnHub(addressOf(server), FILE);
    await bytesOf(ask());
    expect(before).toMatchObject({ hash: null, etag: expect.stringMatching(/^"v-/) });
    expect(await describeOnHub(addressOf(server), FILE)).toEqual(before);
  });

  it('serves ranges of a file that is still arriving', async () => {
    hub.mishap = 'stall';
    const early = await ask({ range: 'bytes=10-99' });
    expect(early.headers.get('content-range')).toBe(`bytes 10-99/${weights.length}`);
    expect(await bytesOf(early)).toEqual(weights.subarray(10, 100));
    const late = ask({ range: 'bytes=-50' });
    const rest = await ask({ range: 'bytes=100-' });
    hub.resume();
    expect(await bytesOf(late)).toEqual(weights.subarray(-50));
    expect((await bytesOf(rest)).equals(weights.subarray(100))).toBe(true);
    expect(hub.downloads).toHaveLength(1);
  });

  it('serves any range of a held file, and the whole if the validator is old', async () => {
    const etag = (await ask({ range: 'bytes=-1' })).headers.get('etag');
    const offset = fc.nat(weights.length - 1);
    const property = fc.asyncProperty(offset, offset, async (start, more) => {
      const response = await ask({ range: `bytes=${start}-${start + more}`, 'if-range': etag });
      expect(response.status).toBe(206);
      expect((await bytesOf(response)).equals(weights.subarray(start, start + more + 1))).toBe(
        true,
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 10 });
    expect(await isWhole(ask({ range: 'bytes=5-', 'if-range': '"old"' }))).toBe(true);
    expect((await ask({ range: `bytes=${weights.length}-` })).status).toBe(416);
  });

  it('answers as before when the hub is gone, for files that it lacks too', async () => {
    const absent = 'hub/tiny/llama/resolve/main/chat_template.jinja';
    await bytesOf(ask());
    await statusOf(server, absent);
    await hub.close();
    expect(await isWhole()).toBe(true);
    expect(await statusOf(server, absent)).toBe(404);
    expect(await statusOf(server, 'hub/tiny/qwen2/resolve/main/config.json')).toBe(502);
  });

  it('passes on a refusal', async () => {
    expect(await statusOf(server, 'hub/tiny/nothing/resolve/main/config.json')).toBe(401);
  });

  it('lets a client follow an allowed revision that has moved to its commit', async () => {
    const room = await world.serve({ allowed: [named('tiny/llama')] });
    const commit = (await fetch(room.url + CONFIG)).headers.get('x-repo-commit');
    expect(await statusOf(room, CONFIG.replace('main', commit))).toBe(200);
    expect(await statusOf(room, CONFIG.replace('main', 'a'.repeat(40)))).toBe(403);
  });
});

describe('a crowd', () => {
  it('makes one download for thirty clients, whoever stops reading or leaves', async () => {
    hub.mishap = 'stall';
    const responses = await Promise.all(Array.from({ length: 30 }, () => ask()));
    const [leaver, sleeper, ...others] = responses;
    await leaver.body.cancel();
    hub.resume();
    expect(await Promise.all(others.map(isWhole))).toEqual(others.map(() => true));
    expect(await isWhole(sleeper)).toBe(true);
    expect(hub.downloads).toHaveLength(1);
  });

  it('reads no further ahead of a client than its connection holds', async () => {
    const most = 400;
    let [read, isReleased] = [0, false];
    async function* bytes() {
      try {
        while (++read < most) yield new Uint8Array(CHUNK_BYTES);
      } finally {
        isReleased = true;
      }
    }
    const url = await world.mock((request, response) => {
      const gone = new AbortController();
      response.on('close', () => gone.abort());
      const facts = { size: null, hash: null, commit: null, etag: null };
      sendFile(request, response, { facts, bytes }, gone.signal).catch(() => {});
    });
    const [unread] = await once(get(url), 'response');
    await bytesOf(ask());
    unread.destroy();
    await vi.waitFor(() => expect(isReleased).toBe(true), { timeout: 30_000 });
    expect(read).toBeLessThan(most / 2);
  });

  it('gives up a download that its last client has cancelled', async () => {
    hub.mishap = 'endless';
    await (await ask()).body.cancel();
    const later = vi.spyOn(Date, 'now').mockImplementation(() => performance.now() * 100 + 1e13);
    await vi.waitFor(() => expect(hub.requests).toContain('hung up'), { timeout: 30_000 });
    later.mockRestore();
  });
});

describe('its own downloads', () => {
  it.each(['web-page', 'refuse', 'flip'])('keep nothing after a mishap: %s', async (mishap) => {
    hub.mishap = mishap;
    expect(await isWhole().catch(() => false)).toBe(false);
    expect(heldWeights()).toEqual([]);
    hub.mishap = null;
    expect(await isWhole()).toBe(true);
  });

  it.each([true, false])('go on after a cut, as the page does (ranges: %s)', async (ranges) => {
    Object.assign(hub, {
      mishap: 'cut',
      honoursRanges: ranges,
      onDownload: () => (hub.mishap = null),
    });
    const folder = new DiskFolder(world.folderOf());
    const repository = hubRepository(addressOf(server), folder, { pausesMs: [0, 0] });
    await repository.pull(FILE);
    expect(repository.isChecked(FILE)).toBe(true);
    expect(hub.downloads.map(({ from }) => from > 0)).toEqual([false, true]);
    expect(heldWeights()).toEqual([FILE, `${FILE}.facts`]);
  });

  it('take over what "ask" or an earlier version cached, with or without the hub', async () => {
    writeFiles(cached, { [FILE]: weights, 'config.json': Buffer.from('{"old":1}') });
    const offline = await world.serve({
      hubUrl: await world.mock(({ socket }) => socket.destroy()),
    });
    expect(await isWhole(fetch(offline.url + WEIGHTS))).toBe(true);
    expect(await isWhole()).toBe(true);
    expect(hub.downloads).toEqual([]);
    expect(await (await fetch(server.url + CONFIG)).json()).toHaveProperty('model_type');
  });

  it('are checked again when the file is touched, and replaced if it has changed', async () => {
    await bytesOf(ask());
    utimesSync(join(cached, FILE), 1, 1);
    expect([await isWhole(), hub.downloads.length]).toEqual([true, 1]);
    writeFileSync(join(cached, FILE), Buffer.alloc(weights.length));
    expect([await isWhole(), hub.downloads.length]).toEqual([true, 2]);
  });
});
