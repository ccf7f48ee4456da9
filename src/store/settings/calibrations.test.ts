import 'fake-indexeddb/auto';
import { beforeEach, expect, test } from 'vitest';
import { SHIPPED } from '../../reflection/gate/calibration.ts';
import { freshBrowser } from '../testing/browser.ts';
import { stageOf, traceOf } from '../testing/made-up.ts';
import {
  calibrationFor,
  deleteCalibration,
  loadUses,
  recordUse,
  saveCalibration,
} from './calibrations.ts';

beforeEach(freshBrowser);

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

const scripted = { id: 'made/up', precision: 'q8' } as const;
const stages = [
  stageOf('s1', 'Draft', { computeMs: 100 }),
  stageOf('s2', 'One', { stage: 'sample', computeMs: 30 }),
  stageOf('s3', 'Two', { stage: 'sample', computeMs: 40 }),
];
const scoring = (score: number) =>
  traceOf('t', stages, {
    gate: { score, threshold: 1, fired: true, cause: 'check', kind: 'fact' },
  });

test('a use parts the cost of the draft from the rest, and belongs to one precision', async () => {
  await recordUse(scripted, scoring(2));
  await recordUse(scripted, traceOf('never weighed', stages));
  expect(await loadUses(scripted)).toMatchObject([
    { score: 2, kind: 'fact', faulty: true, fired: true, draftCost: 100, extraCost: 70 },
  ]);
  expect(await loadUses({ ...scripted, precision: 'f32' })).toEqual([]);
});

test('the oldest uses of a model make way, and those of another stay', async () => {
  const other = { ...scripted, id: 'made/other' };
  await recordUse(other, scoring(0));
  for (let score = 1; score <= 202; score++) await recordUse(scripted, scoring(score));
  const scores = (await loadUses(scripted)).map(({ score }) => score);
  expect(scores).toEqual(Array.from({ length: 200 }, (_, index) => index + 3));
  expect(await loadUses(other)).toHaveLength(1);
});

test('doubt that had no remedy takes nothing from the budget', async () => {
  const gate = { score: 3, threshold: 1, fired: true, cause: 'doubt', kind: 'fact' };
  await recordUse(
    scripted,
    traceOf('t', stages.slice(0, 1), { gate, confidence: { isUnchecked: true } }),
  );
  expect(await loadUses(scripted)).toMatchObject([{ kind: 'open', fired: false }]);
});
