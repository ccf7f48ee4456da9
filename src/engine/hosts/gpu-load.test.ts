import { expect, it } from 'vitest';
import { PLAIN_TILES } from '../backends/webgpu/tiles.ts';
import { Fault } from '../fault.ts';
import { loadOnGpu } from './gpu-load.ts';

const FAST = { tiles: { ...PLAIN_TILES, matvec: { ...PLAIN_TILES.matvec, shuffle: 8 } } };
const LOST = new Fault('engine-died', 'The GPU failed.');

/** `failAt` says in which phase each attempt in turn loses its GPU. */
async function load(failAt: (string | null)[], saved?) {
  const seen = { saved, attempts: [], notices: [], ends: [], end: null };
  const attempt = async (given, { onProgress, onEnd }) => {
    const phase = failAt[seen.attempts.push(given) - 1];
    for (const each of given ? ['starting'] : ['starting', 'tuning']) {
      onProgress({ phase: each });
      if (each !== phase) continue;
      onEnd(LOST);
      throw LOST;
    }
    seen.end = onEnd;
    return { gpu: { tuning: given ?? FAST } };
  };
  const store = { read: () => seen.saved, write: (tuning) => (seen.saved = tuning) };
  await loadOnGpu(attempt, store, {
    skipsTest: true,
    onNotice: (notice) => seen.notices.push(notice),
    onEnd: (fault) => seen.ends.push(fault),
  }).catch((error) => expect(error).toBe(LOST));
  return seen;
}

it('keeps the winner of the first load, and gives it to the next', async () => {
  expect(await load([null])).toMatchObject({ saved: FAST, attempts: [undefined], notices: [] });
  expect((await load([null], FAST)).attempts).toEqual([FAST]);
});

it('starts again on the plain tiles when tuning stops the GPU, says so, and reports no end', async () => {
  const { saved, notices, ends } = await load(['tuning', null]);
  expect(saved).toEqual({ tiles: PLAIN_TILES, failure: 'They stopped the GPU.' });
  expect([notices, ends]).toEqual([[expect.stringMatching(/plain ones.*stopped the GPU/)], []]);
});

it('blames the tiles for no failure that comes before them, or that the plain ones share', async () => {
  for (const failAt of [['starting'], ['tuning', 'starting']]) {
    const { saved, attempts, ends } = await load(failAt);
    expect([saved, attempts.length, ends]).toEqual([undefined, failAt.length, [LOST]]);
  }
});

it('leaves the tuned tiles after nonsense in a later reply, but not after a lost GPU', async () => {
  const seen = await load([null]);
  seen.end(LOST);
  expect(seen.saved).toBe(FAST);
  seen.end(new Fault('bad-logits', 'NaN'));
  expect(seen.saved).toEqual({ tiles: PLAIN_TILES, failure: 'They computed wrong results.' });
  expect(seen.ends).toHaveLength(2);
});
