import 'fake-indexeddb/auto';
import { beforeEach, expect, it, test } from 'vitest';
import { choice } from '../../lab/experiments/testing/made-up-run.ts';
import { applyEdit, instructionOf } from '../../lab/tuning/row.ts';
import { asking, rowOf } from '../../lab/tuning/testing/made-up-rows.ts';
import { TRL_FORMATS } from '../../lab/tuning/trl.ts';
import { checkBackup, restoreBackup, writeBackup } from '../backup/backup.ts';
import { addMessage, deleteConversation } from '../chat/conversations.ts';
import { deleteRating, saveRating } from '../chat/ratings.ts';
import { db } from '../database.ts';
import { freshBrowser } from '../testing/browser.ts';
import { stageOf, traceOf } from '../testing/made-up.ts';
import { saveTrace } from '../traces.ts';
import { gatherChats } from './gather.ts';
import * as tuning from './sets.ts';
import {
  addRows,
  changeRows,
  copyChoiceToRows,
  copyThumbToRows,
  createSet,
  loadRows,
} from './sets.ts';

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

const NOTHING = { sft: [], dpo: [], kto: [] };
const DRAFT = stageOf('draft', 'Sydney.');
const REVISION = stageOf('revise', 'Canberra.', { stage: 'revise', parentId: 'draft' });

async function chat(id, question, stages) {
  const message = { conversationId: id, text: question };
  await addMessage({ ...message, id: `${id}-q`, parentId: null, role: 'user' });
  await addMessage({ ...message, id, parentId: `${id}-q`, role: 'assistant' });
  await saveTrace(traceOf(id, stages, { answerId: stages.at(-1).id }));
}

async function thumb(traceId, stageId, thumb) {
  await (thumb
    ? saveRating({ traceId, stageId, thumb, note: '' })
    : deleteRating(traceId, stageId));
  await copyThumbToRows(traceId, stageId);
}

const gathered = async () => (await gatherChats()).rows;

async function exported(setId) {
  const rows = await loadRows(setId);
  const [sft, dpo, kto] = ['sft', 'dpo', 'kto'].map((id) =>
    rows.flatMap(TRL_FORMATS.find((format) => format.id === id).examples),
  );
  return {
    sft: sft.map(({ completion }) => completion[0].content),
    dpo: dpo.map(({ chosen }) => chosen[0].content),
    kto: kto.map(({ completion, label }) => `${completion[0].content} ${label}`),
  };
}

async function edit(setId, changes) {
  const [{ id }] = await loadRows(setId);
  await changeRows(setId, [id], (row) => {
    const { answer, critique, improved } = row;
    const texts = { instruction: instructionOf(row), answer, critique, improved: improved ?? '' };
    return applyEdit(row, { ...texts, ...changes });
  });
}

async function setOf(stages, stageId, given) {
  await chat('a', 'Capital?', stages);
  await thumb('a', stageId, given);
  return createSet('Mine', await gathered());
}

test('a thumb that is changed or taken back changes the exports, even after the chat', async () => {
  const set = await setOf([DRAFT], 'draft', 'up');
  expect((await exported(set)).sft).toEqual(['Sydney.']);
  await thumb('a', 'draft', null);
  expect(await exported(set)).toEqual(NOTHING);
  await thumb('a', 'draft', 'down');
  await chat('b', 'Largest city?', [DRAFT]);
  await thumb('b', 'draft', 'up');
  await deleteConversation('a');
  expect(await exported(set)).toEqual({ ...NOTHING, kto: ['Sydney. false'] });
});

test.each([
  ['a thumb down', () => thumb('a', 'revise', 'down')],
  ['no thumb', () => thumb('a', 'revise', null)],
  ['a choice of the draft', () => copyChoiceToRows('a', 'draft')],
])('a revision stops being exported as better after %s', async (_, change) => {
  const set = await setOf([DRAFT, REVISION], 'revise', 'up');
  expect((await exported(set)).dpo).toEqual(['Canberra.']);
  await change();
  expect(await exported(set)).toMatchObject({ sft: [], dpo: [] });
});

test('gathering again updates a row whose thumb was changed without it', async () => {
  const set = await setOf([DRAFT], 'draft', 'up');
  await saveRating({ traceId: 'a', stageId: 'draft', thumb: 'down', note: '' });
  expect(await addRows(set, await gathered())).toBe(0);
  expect(await exported(set)).toEqual({ ...NOTHING, kto: ['Sydney. false'] });
});

test.each([
  ['up', [DRAFT], { answer: 'Perth.' }, { sft: ['Perth.'], kto: ['Perth. true'] }],
  ['up', [DRAFT], { instruction: 'Largest?' }, { sft: ['Sydney.'] }],
  ['up', [DRAFT, REVISION], { improved: 'Canberra!' }, { dpo: ['Canberra!'] }],
  ['down', [DRAFT], { instruction: 'The capital?' }, { kto: ['Sydney. false'] }],
  ['down', [DRAFT], { answer: 'Canberra.' }, NOTHING],
])('an edit of a row with a thumb %s (%#)', async (given, stages, changes, expected) => {
  const set = await setOf(stages, stages.at(-1).id, given);
  await edit(set, changes);
  expect(await exported(set)).toMatchObject(expected);
});

test.each([
  ['answer', [{ ...DRAFT, endReason: 'length' }]],
  ['improved', [DRAFT, { ...REVISION, endReason: 'length' }]],
])('a liked %s that is cut off is not exported as good until it is ended', async (side, stages) => {
  const set = await setOf(stages, stages.at(-1).id, 'up');
  const { sft, dpo, kto } = await exported(set);
  expect([...sft, ...dpo, ...kto.filter((line) => line.endsWith('true'))]).toEqual([]);
  await edit(set, { [side]: 'It is Canberra.' });
  await addRows(set, await gathered());
  expect((await exported(set)).sft).toEqual(['It is Canberra.']);
});
