import 'fake-indexeddb/auto';
import { everythingStored, freshBrowser } from '../testing/browser.ts';
import { readdirSync, readFileSync } from 'node:fs';
import { Dexie } from 'dexie';
import { deflateSync, inflateSync } from 'fflate';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { BackupWriter } from './file.ts';
import { LOCAL_TABLE, PREFERENCE_SCHEMAS, ROW_SCHEMAS } from './rows.ts';
import { checkBackup, countStored, restoreBackup, writeBackup } from './backup.ts';
import { addMessage, deleteConversation } from '../chat/conversations.ts';
import { db } from '../database.ts';
import { MIGRATIONS } from '../migrations.ts';
import { DEFAULT_PREFERENCES, loadPreferences, savePreferences } from '../settings/preferences.ts';
import { whileRunning } from '../runs/runs.ts';
import { loadDatabase } from '../testing/raw-database.ts';
import { packTokens } from '../token-packing.ts';
import { whileWriting } from '../traces.ts';

let sample;

beforeEach(async () => {
  await freshBrowser();
  await loadDatabase(`version-${db.verno}`);
  sample = await everythingStored();
});
afterEach(() => vi.restoreAllMocks());

/** With a true checksum, whatever it holds. */
function backupOf(tables, database = db.verno) {
  const writer = new BackupWriter({ database, appVersion: '0.1.0', createdAt: 0 });
  for (const [table, rows] of Object.entries(tables)) {
    for (const row of rows) writer.add({ table, row });
  }
  return new File([writer.finish()], 'my.backup');
}

/** A backup of the sample, and a store that has since moved on. */
async function movedOn() {
  const backup = await checkBackup(await writeBackup());
  await deleteConversation('chat');
  await addMessage({ id: 'm', conversationId: 'later', parentId: null, role: 'user', text: 'Hi' });
  localStorage.setItem('probe-by-hand', 'later');
  return { backup, later: await everythingStored() };
}

test('the backup knows every table, preference, migration and user of local storage', () => {
  const tables = [...db.tables.map(({ name }) => name), LOCAL_TABLE];
  expect(Object.keys(ROW_SCHEMAS).sort()).toEqual(tables.sort());
  expect(Object.keys(PREFERENCE_SCHEMAS).sort()).toEqual(Object.keys(DEFAULT_PREFERENCES).sort());
  const upgraded = db._versions.filter(({ _cfg }) => _cfg.contentUpgrade);
  expect(upgraded.map(({ _cfg }) => String(_cfg.version))).toEqual(Object.keys(MIGRATIONS));

  const source = new URL('../../', import.meta.url);
  const writers = readdirSync(source, { recursive: true })
    .filter((path) => /(?<!\.test)\.(ts|svelte)$/.test(path) && !/testing|backup/.test(path))
    .map((path) => readFileSync(new URL(path, source), 'utf8'))
    .flatMap((code) => code.match(/(?<=localStorage\.setItem\()\w+/g) ?? []);
  // Erasing's two marks and the notes under OWN_PREFIX would be wrong on another device.
  const notBackedUp = ['ERA_KEY', 'ERASING_KEY', 'OWN_PREFIX'];
  expect(writers.sort(), 'Add its key to LOCAL_KEYS, if a person would miss it').toEqual(
    ['PLAYGROUND_KEY', ...notBackedUp].sort(),
  );
});

test('a restore replaces all that is the app’s, and nothing that is not', async () => {
  localStorage.setItem('another-app', 'secret');
  const { backup } = await movedOn();
  expect(backup.counts).toMatchObject({ conversations: 1, messages: 6, [LOCAL_TABLE]: 1 });
  localStorage.setItem('another-app', 'newer');
  await restoreBackup(backup);
  const local = { ...sample.localStorage, 'another-app': 'newer' };
  expect(await everythingStored()).toEqual({ ...sample, localStorage: local });
  expect(await countStored()).toEqual(backup.counts);

  await restoreBackup(await checkBackup(backupOf({})));
  expect(new Set(Object.values(await countStored()))).toEqual(new Set([0]));
});

test('every default preference, and one that has been retired, can be restored', async () => {
  await savePreferences({ ...DEFAULT_PREFERENCES, retired: 1 });
  await restoreBackup(await checkBackup(await writeBackup()));
  expect(await loadPreferences()).toEqual({ ...DEFAULT_PREFERENCES, retired: 1 });
});

test('a backup is of one moment, though a chat is deleted while it is written', async () => {
  let deleted;
  const file = await writeBackup(() => {
    deleted ??= Dexie.ignoreTransaction(() => deleteConversation('chat'));
  });
  await deleted;
  expect(await db.messages.count()).toBe(0);
  await restoreBackup(await checkBackup(file));
  expect(await everythingStored()).toEqual(sample);
});

test.each([
  [5, 0],
  [6, 3],
])(
  'a backup of version %i keeps %i derived facts, as its database would',
  async (version, count) => {
    await restoreBackup(await checkBackup(backupOf({ traceFacts: sample.traceFacts }, version)));
    expect(await db.traceFacts.count()).toBe(count);
  },
);

test('every table’s rows are checked', async () => {
  for (const { name, schema } of db.tables) {
    const [field] = [schema.primKey.keyPath].flat();
    const file = backupOf({ [name]: [{ ...sample[name][0], [field]: true }] });
    await expect(checkBackup(file)).rejects.toThrow(`my.backup is damaged: row 1 of ${name} `);
  }
});

/** The bytes of an empty stage's tokens, with one of them changed. */
const repacked = (at, value) => deflateSync(inflateSync(packTokens([])).with(at, value));
const stageWith = (fields) => ({ stages: [{ ...sample.stages[0], ...fields }] });

test.each([
  [() => ({ constructor: [{}] }), 'a table that is not the app’s'],
  [() => ({ [LOCAL_TABLE]: [{ key: 'erasing', value: 'true' }] }), 'value at key'],
  [() => ({ preferences: [{ key: 'house', value: {} }] }), 'value at house'],
  [() => ({ preferences: [{ key: 'maxTokens', value: null }] }), 'value at maxTokens'],
  [() => ({ ratings: [sample.ratings[0], sample.ratings[0]] }), 'row 2 of ratings is repeated'],
  [() => ({ messages: [{ ...sample.messages[0], id: '' }] }), 'value at id'],
  [
    () => ({ messages: sample.messages.map((m) => ({ ...m, parentId: m.parentId ?? 'sum' })) }),
    'a message is its own ancestor',
  ],
  [() => stageWith({ parentId: sample.stages[0].id }), 'a stage is its own ancestor'],
  [() => stageWith({ leadLength: 999 }), 'value at packedTokens'],
  [() => stageWith({ packedTokens: Uint8Array.of(1, 2, 3) }), 'value at packedTokens'],
  [() => stageWith({ packedTokens: repacked(0, 255) }), 'value at packedTokens'],
  [() => stageWith({ packedTokens: repacked(7, 255) }), 'value at packedTokens'],
])('a row that would break the app is refused (%#)', async (tables, cause) => {
  await expect(checkBackup(backupOf(tables()))).rejects.toThrow(cause);
});

test('a long stage passes, and so does one whose trace a full disk lost', async () => {
  const choice = (id) => ({ id, text: `t${id}`, logprob: -Math.sqrt(id) });
  const tokens = Array.from({ length: 6000 }, (_, id) => ({
    ...choice(id),
    entropyBits: Math.sqrt(id + 0.5),
    alternatives: [choice(id + 1e5)],
  }));
  const packedTokens = packTokens(tokens);
  expect(packedTokens.length).toBeGreaterThan(32e3);
  const { counts } = await checkBackup(backupOf(stageWith({ packedTokens, parentId: 'gone' })));
  expect(counts).toEqual({ stages: 1 });
});

test.each(['the database', 'local storage'])('no room in %s changes nothing', async (place) => {
  const { backup, later } = await movedOn();
  const full = () => {
    throw new DOMException('Full.', 'QuotaExceededError');
  };
  const { add } = IDBObjectStore.prototype;
  if (place === 'local storage') {
    vi.spyOn(Object.getPrototypeOf(localStorage), 'setItem').mockImplementationOnce(full);
  } else {
    vi.spyOn(IDBObjectStore.prototype, 'add').mockImplementation(function (...row) {
      return this.name === 'probeResults' ? full() : add.apply(this, row);
    });
  }
  await expect(restoreBackup(backup)).rejects.toMatchObject({ code: 'storage-full' });
  expect(await everythingStored()).toEqual(later);
});

test('a file that changed after it was checked changes nothing', async () => {
  const { backup, later } = await movedOn();
  const file = backupOf({ conversations: [{ id: 'unchecked' }] });
  await expect(restoreBackup({ ...backup, file })).rejects.toThrow('has changed since');
  expect(await everythingStored()).toEqual(later);
});

test('a restore is refused while work runs, also work that begins in the middle of it', async () => {
  const { backup, later } = await movedOn();
  const restore = () => restoreBackup(backup);
  await expect(whileWriting('t', restore)).rejects.toThrow('A reply is being written');
  await expect(whileRunning('e', restore)).rejects.toThrow('An experiment or a probe is running');
  const beginReply = () => void whileWriting('t', () => new Promise(() => {}));
  await expect(restoreBackup(backup, beginReply)).rejects.toThrow('A reply is being written');
  expect(await everythingStored()).toEqual(later);
});
