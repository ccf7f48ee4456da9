import 'fake-indexeddb/auto';
import { freshBrowser } from '../testing/browser.ts';
import { stageOf, traceOf } from '../testing/made-up.ts';
import { beforeEach, expect, test } from 'vitest';
import { madeUpRun } from '../../lab/experiments/testing/made-up-run.ts';
import { db } from '../database.ts';
import { experimentStore as store } from './runs.ts';
import { loadTrace, saveTrace } from '../traces.ts';

beforeEach(freshBrowser);

const { experiment, results } = madeUpRun({ count: 3, credit: () => 1 });
const { id } = experiment;
const items = results.map((result) => ({
  result,
  traces: result.arms.map(({ traceId }) => traceOf(traceId, [stageOf('s1', 'It is')])),
}));
const slowly = (item) => () => new Promise((resolve) => setTimeout(resolve, 2, item));
const contents = () => Promise.all(db.tables.map((table) => table.toArray()));

test('an item that is saved twice at once counts once, and keeps its traces', async () => {
  await store.add(experiment, null);
  await Promise.all([items[0], items[1], items[0]].map((item) => store.saveItem(id, item)));
  expect(await store.loadResults(id)).toEqual(results.slice(0, 2));
  expect(await store.loadRow(id)).toMatchObject({ done: 2, total: 3 });
  expect(await loadTrace(items[1].traces[1].id)).toEqual(items[1].traces[1]);
});

test('an item whose last trace cannot be stored leaves nothing behind', async () => {
  await store.add(experiment, null);
  const before = await contents();
  const [first, last] = items[0].traces;
  const broken = { result: results[0], traces: [first, { ...last, id: undefined }] };
  await expect(store.saveItem(id, broken)).rejects.toThrow();
  expect(await contents()).toEqual(before);
});

test('an import replaces the earlier copy, and one that fails changes nothing', async () => {
  await store.importRun(experiment, items.slice(0, 2).map(slowly));
  const before = await contents();
  const damaged = () => Promise.reject(new Error('Damaged.'));
  await expect(store.importRun(experiment, [slowly(items[2]), damaged])).rejects.toThrow('Damaged');
  expect(await contents()).toEqual(before);

  await store.importRun(experiment, items.map(slowly));
  expect(await store.loadResults(id)).toEqual(results);
  expect(await store.loadRow(id)).toMatchObject({ done: 3 });
});

test('a verdict stands only for the items that it was made from', async () => {
  await store.add(experiment, null);
  await store.saveItem(id, items[0]);
  await store.saveVerdict(id, 1, 'On one');
  expect((await store.loadRow(id)).verdict).toBe('On one');
  await store.saveItem(id, items[1]);
  await store.saveVerdict(id, 1, 'On one');
  expect((await store.loadRow(id)).verdict).toBeNull();
});

test('deleting takes all of an experiment and nothing else, and a late item is refused', async () => {
  await saveTrace(traceOf(`${id}-chat`, [stageOf('s1', 'Hello')]));
  const before = await contents();
  await store.add(experiment, null);
  await store.saveItem(id, items[0]);
  await store.delete(id);
  await expect(store.saveItem(id, items[1])).rejects.toMatchObject({ code: 'cancelled' });
  expect(await contents()).toEqual(before);
});
