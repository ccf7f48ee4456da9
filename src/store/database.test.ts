import 'fake-indexeddb/auto';
import { Dexie } from 'dexie';
import { beforeEach, expect, test } from 'vitest';
import { db } from './database.ts';

const VERSION_1 = {
  conversations: ['id, updatedAt', { id: 'c', updatedAt: 1 }],
  messages: ['id, conversationId', { id: 'm', conversationId: 'c' }],
  traces: ['id', { id: 't' }],
  stages: ['[traceId+position], traceId', { traceId: 't', position: 0 }],
  ratings: ['[traceId+stageId], traceId', { traceId: 't', stageId: 's1' }],
  preferences: ['key', { key: 'theme', value: 'dark' }],
  experiments: ['id, createdAt', { id: 'e', createdAt: 1 }],
  experimentPlans: ['id', { id: 'e' }],
  itemResults: [
    '[experimentId+model+itemId], experimentId',
    { experimentId: 'e', model: 0, itemId: 'i' },
  ],
};

const VERSION_2 = {
  ...VERSION_1,
  calibrations: ['[model+precision]', { model: 'a/b', precision: 'f32' }],
  gateUse: ['++id, model', { id: 1, model: 'a/b' }],
};
const THRESHOLD = { key: 'threshold', value: 6 };

beforeEach(() => db.delete({ disableAutoOpen: false }));

/** Leaves behind what that release of the app would have, with a saved threshold. */
async function storeAs(version, schema) {
  const tables = Object.entries(schema);
  const old = new Dexie(db.name);
  old.version(version).stores(Object.fromEntries(tables.map(([name, [keys]]) => [name, keys])));
  for (const [name, [, row]] of tables) await old.table(name).add(row);
  await old.table('preferences').add(THRESHOLD);
  old.close();
  return tables;
}

test('a version 1 database opens with all its rows but the old threshold, and gains the tables of the gate', async () => {
  const tables = await storeAs(1, VERSION_1);

  for (const [name, [, row]] of tables) expect(await db.table(name).toArray()).toEqual([row]);
  expect(await db.messages.where({ conversationId: 'c' }).count()).toBe(1);
  expect(await db.calibrations.count()).toBe(0);
  await db.gateUse.add({ model: 'a/b' });
  expect(await db.gateUse.where({ model: 'a/b' }).count()).toBe(1);
});

test('a version 2 database opens with all its rows, and gains the tables of probes', async () => {
  const tables = await storeAs(2, VERSION_2);

  for (const [name, [, row]] of tables) expect(await db.table(name).toArray()).toContainEqual(row);
  expect(await db.preferences.get('threshold')).toEqual(THRESHOLD);
  expect([await db.probes.count(), await db.probePlans.count()]).toEqual([0, 0]);
  await db.probeResults.add({ probeId: 'p', model: 0, itemId: 'i' });
  expect(await db.probeResults.where({ probeId: 'p' }).count()).toBe(1);
});
