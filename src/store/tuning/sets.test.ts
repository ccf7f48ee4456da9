import 'fake-indexeddb/auto';
import { beforeEach, expect, it } from 'vitest';
import { freshBrowser } from '../testing/browser.ts';
import { choice } from '../../lab/experiments/testing/made-up-run.ts';
import { asking, rowOf } from '../../lab/tuning/testing/made-up-rows.ts';
import { checkBackup, restoreBackup, writeBackup } from '../backup/backup.ts';
import { db } from '../database.ts';
import * as tuning from './sets.ts';

beforeEach(freshBrowser);

const scores = { model: 'm', weights: 'w', of: 'f', answer: null, improved: null };

it('keeps edits when rows come again, and when a score arrives late', async () => {
  const [one, two] = [rowOf(), rowOf({ answer: 'Six.' })];
  const id = await tuning.createSet('Sums', [one, two]);
  await tuning.changeRows(id, [one.id], (row) => ({ ...row, improved: 'Four.' }));
  await tuning.changeRows(id, [two.id], (row) => ({ ...row, dropped: true }));
  expect(await tuning.addRows(id, [one, two])).toBe(0);
  await tuning.saveMeasures(
    id,
    'scores',
    [one, two].map((row) => ({ ...row, scores })),
  );
  expect(await tuning.loadRows(id)).toEqual([
    { ...one, improved: 'Four.' },
    { ...two, dropped: true, scores },
  ]);
});

it('survives a backup, and is deleted whole', async () => {
  const id = await tuning.createSet('Sums', [rowOf({ scores })]);
  const known = { item: { id: '1', input: 'Sing.', target: 'La' }, scorer: 'exact' };
  const instructions = [{ id: 'a', prompt: asking('Sing.'), known }];
  const course = {
    name: 'a.csv',
    instructions,
    student: choice('a/b'),
    teacher: null,
    maxTokens: 9,
  };
  await tuning.saveBuildPlan(id, course);
  const all = () =>
    Promise.all([db.tuningSets.get(id), tuning.loadRows(id), tuning.loadBuildPlan(id)]);
  const [before, backup] = [await all(), await writeBackup()];
  await tuning.deleteSet(id);
  expect(await all()).toEqual([undefined, [], null]);
  await expect(tuning.addRows(id, [rowOf()])).rejects.toThrow('deleted');
  await restoreBackup(await checkBackup(backup));
  expect(await all()).toEqual(before);
});
