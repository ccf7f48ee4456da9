import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Fault } from '../../fault.ts';
import { ModelPool } from './pool.ts';
import { WorkerModel } from './host.ts';

vi.mock('./host.ts', () => ({ WorkerModel: { load: vi.fn() } }));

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
  WorkerModel.load.mockImplementation(async ({ id }) => {
    const model = { id, alive: true, holdBackground() {}, close: () => (model.alive = false) };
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
  await first.pool.acquire(SMALL);
  void second.pool.acquire(SMALL, { onProgress: ({ phase }) => phases.push(phase) });
  first.pool.keepOnly([]);
  await first.pool.acquire(LARGE);
  await passTime();
  expect([running(), second.state, phases]).toEqual([[LARGE.id], 'waiting', ['waiting']]);

  first.pool.keepOnly([]);
  await passTime();
  expect([running(), first.state, second.state]).toEqual([[SMALL.id], 'none', 'held']);
});

it('gives the device to the tab that asks, ahead of one that has waited longer', async () => {
  const tabs = [openTab(), openTab(), openTab()];
  for (const [at, { pool }] of tabs.entries()) void pool.acquire(specOf(`tab/${at}`));
  await passTime();
  tabs[2].pool.lease.takeOver();
  await passTime();
  expect(tabs.map(({ state }) => state)).toEqual(['none', 'waiting', 'held']);
  expect(running()).toEqual(['tab/2']);
});

it('takes up a load that another tab cut short, when its turn comes again', async () => {
  const [first, second] = [openTab(), openTab()];
  WorkerModel.load.mockImplementationOnce(
    (_, { signal }) =>
      new Promise((_, reject) => (signal.onabort = () => reject(new Fault('cancelled', 'Cut.')))),
  );
  const large = first.pool.acquire(LARGE);
  void second.pool.acquire(SMALL);
  await passTime();
  second.pool.lease.takeOver();
  await passTime();
  expect([running(), first.state]).toEqual([[SMALL.id], 'waiting']);
  second.pool.unload(SMALL);
  await passTime();
  expect(await large).toMatchObject({ id: LARGE.id, alive: true });
});

it('leaves the queue when its wait is cancelled', async () => {
  const [first, second] = [openTab(), openTab()];
  await first.pool.acquire(SMALL);
  const stop = new AbortController();
  const fault = second.pool.acquire(LARGE, { signal: stop.signal }).catch((error) => error);
  await passTime();
  stop.abort();
  await passTime();
  first.pool.keepOnly([]);
  await passTime();
  expect([(await fault).code, second.state, running()]).toEqual(['cancelled', 'none', []]);
});
