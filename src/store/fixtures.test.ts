import 'fake-indexeddb/auto';
import { readdirSync } from 'node:fs';
import * as v from 'valibot';
import { beforeEach, describe, expect, test } from 'vitest';
import { textOf } from '../engine/model.ts';
import { SetupSchema } from '../lab/probes/playground/setup.ts';
import { answerOf } from '../reflection/trace.ts';
import { checkBackup, restoreBackup, writeBackup } from './backup/backup.ts';
import { listConversations, loadConversation } from './chat/conversations.ts';
import { branchThrough } from './chat/message-tree.ts';
import { loadRating } from './chat/ratings.ts';
import { loadSearchableChats, searchChats } from './chat/search.ts';
import { importConversation, readConversation } from './chat/transfer.ts';
import { db } from './database.ts';
import { loadJudgements } from './insights/judgements.ts';
import { listBaselines } from './insights/replies.ts';
import { listMemories } from './memory/memories.ts';
import { loadClassFiles, probeStore } from './runs/probes.ts';
import { experimentStore } from './runs/runs.ts';
import { loadUses, ownCalibration } from './settings/calibrations.ts';
import { loadPreferences } from './settings/preferences.ts';
import { listSources } from './sources/sources.ts';
import { everythingStored, freshBrowser } from './testing/browser.ts';
import { fixtureFile, FIXTURES, loadDatabase } from './testing/raw-database.ts';
import { storeSampleData } from './testing/sample-data.ts';
import { loadTrace } from './traces.ts';
import { listSets, loadBuildPlan, loadRows } from './tuning/sets.ts';

// What earlier versions really wrote. If one of these fails, add a migration: never change a fixture.

const SCRIPTED = { id: 'test/scripted', precision: 'f32' };

beforeEach(freshBrowser);

async function expectChat() {
  expect(await listConversations()).toMatchObject([{ title: 'Capitals and sums', length: 6 }]);
  const { conversation, messages } = await loadConversation('chat');
  const turns = branchThrough(messages, conversation.throughId);
  expect(turns.map(({ message, siblings }) => [message.text, siblings.length])).toEqual([
    ['What is the capital of France?', 1],
    ['The capital of France is Paris.', 1],
    ['What is 6 × 7?', 2],
    ['6 × 7 = 42', 1],
  ]);
  expect(searchChats(await loadSearchableChats(), '你好')).toHaveLength(1);

  const [{ tokens }] = (await loadTrace('capital-reply')).stages;
  expect(textOf(tokens)).toBe('The capital of France is Paris.');
  expect(tokens[5]).toMatchObject({ id: 7042, text: ' Paris', alternatives: { length: 5 } });
  expect(tokens[5].entropyBits).toBeCloseTo(0.163, 3);
  const sum = await loadTrace('sum-reply');
  expect([sum.outcome.kind, sum.stages[0].text, answerOf(sum)]).toEqual([
    'repaired',
    '6 × 7 = 48',
    '6 × 7 = 42',
  ]);
  expect(turns[3].message.chosenId).toBe(sum.answerId);
  expect(answerOf(await loadTrace('greeting-reply'))).toBe('你好 👋🏽');
  expect(await loadRating('sum-reply', 's1')).toMatchObject({ thumb: 'down', note: 'Off by six' });
}

async function expectRuns() {
  const [experiment] = await experimentStore.list();
  expect(experiment).toMatchObject({ title: 'sums.csv', arms: 2, done: 2, total: 2 });
  const { items } = await experimentStore.loadPlan(experiment.id);
  expect(items).toContainEqual({ id: 'b', input: 'What is 2 + 3?', target: '5' });
  const results = await experimentStore.loadResults(experiment.id);
  expect(results.map(({ arms }) => arms[0].score.correct)).toEqual([true, false]);
  expect(answerOf(await loadTrace(results[1].arms[1].traceId))).toBe('It is 4.');

  const [probe] = await probeStore.list();
  expect(probe).toMatchObject({ title: 'word-problems, level 1', done: 1, edits: 1 });
  const plan = await probeStore.loadPlan(probe.id);
  expect(plan.triggers).toEqual(['none', 'Wait,']);
  const [{ wrong }] = await probeStore.loadResults(probe.id);
  expect(wrong.continuations.map(({ overruled }) => overruled)).toEqual([undefined, true]);
  expect((await loadTrace(wrong.traceId)).stages.map(({ stage }) => stage)).toEqual([
    'plant',
    'continue',
    'continue',
  ]);
  expect(await loadClassFiles()).toMatchObject([{ student: 'Desk 7', probe: plan, results: [{}] }]);
}

async function expectInsightsAndTuning() {
  expect(await listMemories()).toMatchObject([{ text: 'Thursday.' }]);
  expect(await listSources('chat')).toMatchObject([{ name: 'notes.md' }]);
  expect(await listBaselines()).toHaveLength(1);
  const [{ readings }] = await loadJudgements(['sum-reply']);
  expect(readings.map(({ first }) => first)).toEqual(['draft', 'revision']);
  const [{ id }] = await listSets();
  expect(await loadRows(id)).toMatchObject([{ improved: '2 + 2 = 4', betterBy: ['check'] }]);
  expect(await loadBuildPlan(id)).toMatchObject({ name: 'sums.txt' });
}

async function expectEverything() {
  await expectInsightsAndTuning();
  await expectChat();
  await expectRuns();
  expect(await loadPreferences()).toMatchObject({
    theme: 'dark',
    threshold: 2.5,
    systemPrompt: 'Be brief.',
    house: { glossary: [{ term: 'pupil', avoid: ['kid'] }], forbidden: ['cheap'] },
    generator: { id: 'test/scripted' },
  });
  expect(await ownCalibration(SCRIPTED)).toMatchObject({ source: 'Sums' });
  expect(await loadUses(SCRIPTED)).toMatchObject([{ faulty: true, fired: true }, { fired: false }]);
  const { setup } = JSON.parse(localStorage.getItem('probe-by-hand'));
  expect(v.parse(SetupSchema, setup).triggers).toEqual(['Hold on,']);
}

describe.each(readdirSync(FIXTURES))('%s', (folder) => {
  test('its database opens whole, and can be backed up', async () => {
    await loadDatabase(folder);
    await expectEverything();
    expect((await checkBackup(await writeBackup())).counts.messages).toBe(6);
  });

  test('its database is left with no table of the old search index', async () => {
    await loadDatabase(folder);
    await db.open();
    const tables = db.tables.map(({ name }) => name).sort();
    expect([...db.backendDB().objectStoreNames]).toEqual(tables);
    expect(tables.filter((name) => name.startsWith('search'))).toEqual([]);
  });

  test('its backup restores to the same rows', async () => {
    await loadDatabase(folder);
    const opened = await everythingStored();
    await freshBrowser();
    await restoreBackup(await checkBackup(fixtureFile(folder, 'everything.backup')));
    await expectEverything();
    expect(await everythingStored()).toEqual(opened);
  });

  test('its exported chat imports', async () => {
    await importConversation(await readConversation(fixtureFile(folder, 'chat.json')));
    await expectChat();
  });
});

test('this version has fixtures, with a row in every table (`npm run fixtures` makes them)', async () => {
  const { stores } = await loadDatabase(`version-${db.verno}`);
  const filled = stores.filter(({ rows }) => rows.length > 0).map(({ name }) => name);
  expect(filled.sort()).toEqual(db.tables.map(({ name }) => name).sort());
});

test('what today’s code stores comes back from a backup exactly', async () => {
  await storeSampleData();
  const [before, file] = [await everythingStored(), await writeBackup()];
  await freshBrowser();
  await restoreBackup(await checkBackup(file));
  expect(await everythingStored()).toEqual(before);
});
