import { useEmptyStore } from '../testing/fixtures.ts';
import { expect, test } from 'vitest';
import { SHIPPED } from '../../reflection/gate/calibration.ts';
import { calibrationFor, deleteCalibration, saveCalibration } from './calibrations.ts';

useEmptyStore();

const [shipped] = SHIPPED;
const model = { id: shipped.model, precision: shipped.precision };
const kind = { weights: { bias: 7 }, labelled: true, drafts: 2, scores: [1, 2], faulty: 0 };

test('a saved calibration lies over the shipped one kind by kind, until it is deleted', async () => {
  await saveCalibration({ ...shipped, source: 'Mine', kinds: { fact: kind } });
  expect(await calibrationFor(model)).toEqual({
    ...shipped,
    source: 'Mine',
    kinds: { ...shipped.kinds, fact: kind },
  });
  await deleteCalibration(model);
  expect(await calibrationFor(model)).toEqual(shipped);
});

test('saving one kind keeps another, and tells nothing about another precision', async () => {
  const mine = { ...shipped, model: 'a/b', precision: 'q4' };
  await saveCalibration({ ...mine, kinds: { fact: kind } });
  await saveCalibration({ ...mine, kinds: { working: kind } });
  const saved = await calibrationFor({ id: 'a/b', precision: 'q4' });
  expect(saved.kinds).toEqual({ fact: kind, working: kind });
  expect(await calibrationFor({ id: 'a/b', precision: 'q8' })).toBeNull();
});
