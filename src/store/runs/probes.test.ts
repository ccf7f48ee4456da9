import 'fake-indexeddb/auto';
import { beforeEach, expect, test } from 'vitest';
import { db } from '../database.ts';
import { freshBrowser } from '../testing/browser.ts';
import { stageOf, traceOf } from '../testing/made-up.ts';
import { addClassFiles, loadClassFiles, probeStore as store, removeClassFiles } from './probes.ts';

beforeEach(freshBrowser);

const probe = {
  id: 'p',
  createdAt: 1,
  source: { kind: 'task', task: 'logic', level: 1 },
  models: [{ id: 'a/b' }],
  triggers: ['none', 'Wait,'],
  items: [{ id: 'x' }, { id: 'y' }],
};

function finished(itemId, text = 'Oops.') {
  const chain = (name) => ({
    traceId: `p:0:${name}:${itemId}`,
    continuations: probe.triggers.map(() => ({ text, classified: false })),
  });
  const [wrong, clean] = [chain('wrong'), chain('clean')];
  const traces = [wrong, clean].map(({ traceId }) => traceOf(traceId, [stageOf('s1', text)]));
  return { result: { model: 0, itemId, wrong, clean }, traces };
}

async function labels() {
  const results = await store.loadResults('p');
  return results.map(({ wrong, clean }) =>
    [...wrong.continuations, ...clean.continuations].map(({ overruled }) => overruled ?? null),
  );
}

test('a label changes one continuation, outdates the finding, and can be taken back', async () => {
  await store.add(probe, null);
  await store.saveItem('p', finished('x'));
  await store.saveVerdict('p', 1, 'Found');
  await Promise.all([
    store.overrule(['p', 0, 'x'], 'wrong', 1, true),
    store.overrule(['p', 0, 'x'], 'clean', 0, false),
  ]);
  expect(await labels()).toEqual([[null, true, false, null]]);
  expect(await store.loadRow('p')).toMatchObject({ arms: 2, done: 1, edits: 2, verdict: null });

  await store.overrule(['p', 0, 'x'], 'wrong', 1, undefined);
  await store.overrule(['p', 0, 'x'], 'clean', 0, undefined);
  expect(await store.loadResults('p')).toStrictEqual([finished('x').result]);
});

test('labels outlast a folder that is opened again, but not a text that has changed', async () => {
  const slowly = (item) => () => new Promise((resolve) => setTimeout(resolve, 2, item));
  await store.importRun(probe, [finished('x'), finished('y')].map(slowly));
  for (const id of ['x', 'y']) await store.overrule(['p', 0, id], 'clean', 1, true);
  await store.importRun(probe, [finished('x'), finished('y', 'Other.')].map(slowly));
  expect(await labels()).toEqual([
    [null, null, null, true],
    [null, null, null, null],
  ]);
});

test('deleting leaves nothing, and a late label is refused', async () => {
  await store.add(probe, null);
  await store.saveItem('p', finished('x'));
  expect([await db.traces.count(), await db.experiments.count()]).toEqual([2, 0]);
  await store.delete('p');
  await expect(store.overrule(['p', 0, 'x'], 'wrong', 0, true)).rejects.toThrow('This probe has');
  expect(await Promise.all(db.tables.map((table) => table.toArray()))).toEqual(
    db.tables.map(() => []),
  );
});

test('a file is kept once, under its first name, until it is removed', async () => {
  const [ann, copy, bo] = [
    { id: 'a', fileName: 'ann.json' },
    { id: 'a', fileName: 'ann (1).json' },
    { id: 'b', fileName: 'bo.json' },
  ];
  expect(await addClassFiles([ann, copy])).toEqual([copy]);
  expect(await addClassFiles([copy, bo])).toEqual([copy]);
  expect(await loadClassFiles()).toEqual([ann, bo]);
  await removeClassFiles([ann]);
  expect(await loadClassFiles()).toEqual([bo]);
});
