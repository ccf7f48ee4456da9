import { expect, it } from 'vitest';
import { readRows, writeRows } from '../lab/tuning/rows-file.ts';
import { migrateRow } from './migrations.ts';
import { asking, rowOf } from '../lab/tuning/testing/made-up-rows.ts';

const answer = 'The launch moves to May. Ann books the hall.';
const stored = (fields) =>
  rowOf({
    prompt: asking('Summarize the notes in one sentence.'),
    answer,
    critique: 'The prompt asks for exactly 1 sentence; this has 2.',
    improved: 'The launch moves to May.',
    betterBy: ['check'],
    ...fields,
  });

it.each([
  ['a truncation', {}, []],
  [
    'a rewrite that keeps it all',
    { improved: 'The launch moves to May, and Ann books the hall.' },
    ['check'],
  ],
  ['a truncation that the person chose', { betterBy: ['person', 'check'] }, ['person']],
  [
    'a truncation scored on form',
    { betterBy: ['scorer'], known: { targets: ['[]'], scorer: 'constraints' } },
    [],
  ],
  [
    'a corrected sum',
    { answer: '2 + 2 = 5', improved: '2 + 2 = 4', critique: '2 + 2 is 4.' },
    ['check'],
  ],
])('judges %s again, in a file and in the database', async (_, fields, betterBy) => {
  const row = stored(fields);
  const bytes = new TextEncoder().encode(writeRows([row]));
  expect(await readRows({ name: 'rows.jsonl', bytes })).toEqual([{ ...row, betterBy }]);
  expect(migrateRow('tuningRows', row, 5)).toEqual({ ...row, betterBy });
});
