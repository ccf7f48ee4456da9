import { expect, it, vi } from 'vitest';
import { Fault } from '../fault.ts';
import { serve, spawn, spawnOnDemand } from './spawn.ts';

const API = {
  double: (n) => 2 * n,
  never: () => new Promise(() => {}),
  refuse: () => Promise.reject(new Fault('storage-full', 'No room.')),
};

/** A worker that answers on this thread. */
function startWorker() {
  const { port1, port2 } = new MessageChannel();
  serve(API, port2);
  return Object.assign(port1, { terminate: vi.fn(() => port1.close()) });
}

it("passes on results, and a fault's code", async () => {
  const { api, end } = spawn(startWorker());
  expect(await api.double(21)).toBe(42);
  await expect(api.refuse()).rejects.toEqual(new Fault('storage-full', 'No room.'));
  end();
});

it('rejects the calls under way and all later ones when the worker dies', async () => {
  const [worker, onEnd] = [startWorker(), vi.fn()];
  const spawned = spawn(worker, { deathMessage: 'Gone.', onEnd });
  const waiting = spawned.api.never();
  worker.dispatchEvent(new Event('error'));
  spawned.end();
  const death = { code: 'engine-died', message: 'Gone.' };
  await expect(waiting).rejects.toMatchObject(death);
  await expect(spawned.api.double(1)).rejects.toMatchObject(death);
  expect([spawned.isAlive, onEnd.mock.calls.length]).toEqual([false, 1]);
});

it('terminates the worker on an abort', async () => {
  const [worker, stop] = [startWorker(), new AbortController()];
  const waiting = spawn(worker, { signal: stop.signal }).api.never();
  stop.abort();
  await expect(waiting).rejects.toMatchObject({ code: 'cancelled' });
  expect(worker.terminate).toHaveBeenCalledOnce();
});

it('starts a worker on demand, and another after it has died', async () => {
  const start = vi.fn(startWorker);
  const api = spawnOnDemand(start);
  expect(start).not.toHaveBeenCalled();
  await Promise.all([api.double(1), api.double(2)]);
  start.mock.results[0].value.dispatchEvent(new Event('error'));
  expect([await api.double(3), start.mock.calls.length]).toEqual([6, 2]);
  start.mock.results[1].value.terminate();
});
