import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Fault } from '../../fault.ts';
import { loadModel } from '../../load-model.ts';
import { ModelPool } from './pool.ts';

vi.mock('../../load-model.ts', () => ({ loadModel: vi.fn() }));

const specOf = (id) => ({ id, revision: 'main', device: 'wasm', precision: null });
const [SMALL, LARGE] = [specOf('tiny/small'), specOf('tiny/large')];
const passTime = () => vi.advanceTimersByTimeAsync(1000);

/** One Web Lock, with the options that the pool uses. Node 20 has none. */
function oneLock() {
  const queue = [];
  let holder = null;
  async function grant(request) {
    holder = request;
    await request.work();
    if (holder !== request) return;
    holder = null;
    request.resolve();
    if (queue.length > 0) void grant(queue.shift());
  }
  const request = (_, { steal, signal }, work) =>
    new Promise((resolve, reject) => {
      const own = { work, resolve, reject };
      signal?.addEventListener('abort', () => {
        if (queue.includes(own)) reject(queue.splice(queue.indexOf(own), 1));
      });
      if (steal) holder?.reject(new DOMException('Stolen.', 'AbortError'));
      if (steal || !holder) void grant(own);
      else queue.push(own);
    });
  return { request };
}

let loaded;
const running = () => loaded.filter(({ alive }) => alive).map(({ id }) => id);

/** A pool, and what it has told its page. */
function openTab() {
  const tab = { pool: new ModelPool(), state: 'none' };
  tab.pool.lease.onChange = (state) => (tab.state = state);
  return tab;
}

beforeEach(() => {
  loaded = [];
  vi.useFakeTimers();
  vi.stubGlobal('navigator', { locks: oneLock() });
  loadModel.mockImplementation(async ({ id }, { onEnd }) => {
    const model = {
      id,
      alive: true,
      holdBackground() {},
      dispose: () => (model.alive = false),
      onEnd,
    };
    loaded.push(model);
    return model;
  });
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

it('keeps the device while it changes models, and passes it on when it has none', async () => {
  const [first, second] = [openTab(), openTab()];
  const phases = [];
  await first.pool.acquire(first, [SMALL]);
  void second.pool.acquire(second, [SMALL], { onProgress: ({ phase }) => phases.push(phase) });
  first.pool.release(first);
  await first.pool.acquire(first, [LARGE]);
  await passTime();
  expect([running(), second.state, phases]).toEqual([[LARGE.id], 'waiting', ['waiting']]);

  first.pool.release(first);
  await passTime();
  expect([running(), first.state, second.state]).toEqual([[SMALL.id], 'none', 'held']);
});

it('gives the device to the tab that asks, ahead of one that has waited longer', async () => {
  const tabs = [openTab(), openTab(), openTab()];
  for (const [at, { pool }] of tabs.entries()) void pool.acquire(pool, [specOf(`tab/${at}`)]);
  await passTime();
  tabs[2].pool.lease.takeOver();
  await passTime();
  expect(tabs.map(({ state }) => state)).toEqual(['none', 'waiting', 'held']);
  expect(running()).toEqual(['tab/2']);
});

it('takes up a load that another tab cut short, when its turn comes again', async () => {
  const [first, second] = [openTab(), openTab()];
  loadModel.mockImplementationOnce(
    (_, { signal }) =>
      new Promise((_, reject) => (signal.onabort = () => reject(new Fault('cancelled', 'Cut.')))),
  );
  const large = first.pool.acquire(first, [LARGE]);
  void second.pool.acquire(second, [SMALL]);
  await passTime();
  second.pool.lease.takeOver();
  await passTime();
  expect([running(), first.state]).toEqual([[SMALL.id], 'waiting']);
  second.pool.unload(SMALL);
  await passTime();
  expect(await large).toMatchObject([{ id: LARGE.id, alive: true }]);
});

it('leaves the queue when its wait is cancelled', async () => {
  const [first, second] = [openTab(), openTab()];
  await first.pool.acquire(first, [SMALL]);
  const stop = new AbortController();
  const fault = second.pool
    .acquire(second, [LARGE], { signal: stop.signal })
    .catch((error) => error);
  await passTime();
  stop.abort();
  await passTime();
  first.pool.release(first);
  await passTime();
  expect([(await fault).code, second.state, running()]).toEqual(['cancelled', 'none', []]);
});

it('loads a model once for two owners, and unloads it when the last lets go', async () => {
  const { pool } = openTab();
  const [chat, run] = [{}, {}];
  const [[one], [other]] = await Promise.all([chat, run].map((who) => pool.acquire(who, [SMALL])));
  expect(one).toBe(other);
  await pool.acquire(chat, [LARGE]);
  expect(running()).toEqual([SMALL.id, LARGE.id]);
  pool.release(run);
  expect(running()).toEqual([LARGE.id]);
});

it('goes on with a download that one owner cancels, and tells the other of its progress', async () => {
  const { pool } = openTab();
  let load;
  loadModel.mockImplementationOnce((_, options) => new Promise(() => (load = options)));
  const [stop, heard, run] = [new AbortController(), [], {}];
  const cancelled = pool.acquire({}, [LARGE], { signal: stop.signal }).catch(({ code }) => code);
  pool.acquire(run, [LARGE], { onProgress: ({ done }) => heard.push(done) }).catch(() => {});
  await passTime();
  stop.abort();
  expect(await cancelled).toBe('cancelled');
  load.onProgress({ phase: 'downloading', done: 5, total: 9 });
  expect([heard, load.signal.aborted]).toEqual([[5], false]);
  pool.release(run);
  expect(load.signal.aborted).toBe(true);
});

it('replaces a model whose worker has died', async () => {
  const { pool } = openTab();
  const [dead] = await pool.acquire(pool, [SMALL]);
  dead.onEnd(new Fault('engine-died', 'Gone.'));
  const [fresh] = await pool.acquire(pool, [SMALL]);
  expect(fresh).not.toBe(dead);
});
