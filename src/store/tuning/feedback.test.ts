import 'fake-indexeddb/auto';
import { beforeEach, expect, test } from 'vitest';
import { applyEdit, instructionOf } from '../../lab/tuning/row.ts';
import { TRL_FORMATS } from '../../lab/tuning/trl.ts';
import { addMessage, deleteConversation } from '../chat/conversations.ts';
import { deleteRating, saveRating } from '../chat/ratings.ts';
import { freshBrowser } from '../testing/browser.ts';
import { stageOf, traceOf } from '../testing/made-up.ts';
import { saveTrace } from '../traces.ts';
import { copyChoiceToRows, copyThumbToRows } from './feedback.ts';
import { gatherChats } from './gather.ts';
import { addRows, changeRows, createSet, loadRows } from './sets.ts';

beforeEach(freshBrowser);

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

test('gathering again mends a row whose thumb was changed without it', async () => {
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
