import 'fake-indexeddb/auto';
import { beforeEach, expect, test } from 'vitest';
import { factsOfTrace, REPAIRED, traceOfTurn } from '../../lab/insights/testing/made-up-chat.ts';
import { tokensOf } from '../../reflection/testing/made-up.ts';
import { checkBackup, restoreBackup } from '../backup/backup.ts';
import { addMessage, deleteConversation, updateMessage } from '../chat/conversations.ts';
import { loadRating, rateBlind, reveal, blindedAmong } from '../chat/ratings.ts';
import { db } from '../database.ts';
import { unjudgedIds } from './judgements.ts';
import { freshBrowser } from '../testing/browser.ts';
import { fixtureFile, loadDatabase } from '../testing/raw-database.ts';
import { saveTrace, whileWriting } from '../traces.ts';
import { listBaselines, loadChatRecord, saveBaseline } from './replies.ts';

beforeEach(freshBrowser);

async function store(trace) {
  const { id } = trace;
  await addMessage({ id, conversationId: id, parentId: null, role: 'assistant', text: '' });
  await saveTrace(trace);
}

test('facts come from the stored rows of chat alone, follow choices, and go with their chat', async () => {
  const trace = traceOfTurn('repaired', REPAIRED);
  trace.stages[2].lead = tokensOf(Array(300).fill('a'));
  await store(trace);
  await saveTrace(traceOfTurn('of an experiment', REPAIRED));
  expect((await loadChatRecord()).replies).toMatchObject([
    { ...factsOfTrace(trace), change: 'better' },
  ]);
  await updateMessage('repaired', { chosenId: 'draft' });
  expect((await loadChatRecord()).replies[0].change).toBe('worse');
  await deleteConversation('repaired');
  expect(await db.traceFacts.count()).toBe(0);
});

test.each([
  ['database', () => loadDatabase('version-5')],
  [
    'backup',
    async () => restoreBackup(await checkBackup(fixtureFile('version-5', 'everything.backup'))),
  ],
])('the facts of the replies in a %s of version 5 are derived again', async (_, open) => {
  await open();
  const replies = Object.fromEntries((await loadChatRecord()).replies.map((r) => [r.id, r]));
  expect(Object.keys(replies).sort()).toEqual(['capital-reply', 'greeting-reply', 'sum-reply']);
  expect(replies['sum-reply']).toMatchObject({
    strategy: 'auto',
    gate: { fired: true, cause: 'check' },
    versions: [{ faults: 1 }, { faults: 0 }],
    change: 'better',
  });
  expect(replies['capital-reply'].costs[0]).toMatchObject({ stage: 'draft', written: 8 });
  await db.judgements.clear();
  expect(await unjudgedIds()).toEqual(['sum-reply']);
});

test('a reply is left out while it is written, and counts as stopped if its tab died', async () => {
  await store({ ...traceOfTurn('live', {}), outcome: null });
  expect((await whileWriting('live', () => loadChatRecord())).replies).toEqual([]);
  expect((await loadChatRecord()).replies).toMatchObject([{ outcome: 'stopped' }]);
});

test('a blind reply is in no figure until it is rated or revealed, and only that moment counts', async () => {
  const ids = ['rated', 'revealed', 'unrevealed'];
  const blind = { arm: 'reflected', strategy: 'auto' } as const;
  for (const id of ids) await store(traceOfTurn(id, { ...REPAIRED, blind }));
  expect(await loadChatRecord()).toMatchObject({ replies: [], blindedIds: ids });

  await rateBlind('rated', 'revise', 'down');
  await reveal(['rated', 'revealed']);
  // As from a second tab, which still showed them blind.
  await rateBlind('rated', 'revise', 'up');
  await rateBlind('revealed', 'revise', 'up');
  const { replies, blindedIds } = await loadChatRecord();
  expect(replies.map((reply) => reply.reveal.thumb)).toEqual(['down', null]);
  expect([blindedIds, [...(await blindedAmong(ids))]]).toEqual([['unrevealed'], ['unrevealed']]);
  expect(await loadRating('rated', 'revise')).toMatchObject({ thumb: 'up' });
});

test('a baseline keeps the settings of its replies, and its figures outlast them', async () => {
  await store(traceOfTurn('a', { ...REPAIRED, settings: { threshold: 0, rounds: 3 } }));
  await store(traceOfTurn('b', { strategy: 'none', createdAt: 9 }));
  await saveBaseline((await loadChatRecord()).replies, 'All', { critique: 'Be harsh.' });
  await deleteConversation('a');
  expect(await listBaselines()).toMatchObject([
    {
      until: 9,
      rates: { effectiveness: { hits: 1, count: 1 } },
      settings: {
        strategy: 'thorough',
        threshold: null,
        rounds: 3,
        criticPrompt: { critique: 'Be harsh.' },
      },
    },
  ]);
});
