import { expect, test } from 'vitest';
import { stageOf, traceOf, useEmptyStore } from './testing/fixtures.ts';
import { loadUses, recordUse } from './settings/calibrations.ts';

useEmptyStore();

const model = { id: 'made/up', precision: 'q8' } as const;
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
  await recordUse(model, scoring(2));
  await recordUse(model, traceOf('never weighed', stages));
  expect(await loadUses(model)).toMatchObject([
    { score: 2, kind: 'fact', faulty: true, fired: true, draftCost: 100, extraCost: 70 },
  ]);
  expect(await loadUses({ ...model, precision: 'f32' })).toEqual([]);
});

test('the oldest uses of a model make way, and those of another stay', async () => {
  const other = { ...model, id: 'made/other' };
  await recordUse(other, scoring(0));
  for (let score = 1; score <= 202; score++) await recordUse(model, scoring(score));
  const scores = (await loadUses(model)).map(({ score }) => score);
  expect(scores).toEqual(Array.from({ length: 200 }, (_, index) => index + 3));
  expect(await loadUses(other)).toHaveLength(1);
});
