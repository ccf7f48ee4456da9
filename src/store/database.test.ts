import 'fake-indexeddb/auto';
import { Dexie } from 'dexie';
import { expect, test } from 'vitest';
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

test('a version 1 database opens with all its rows but the old threshold, and gains the tables of the gate', async () => {
  const tables = Object.entries(VERSION_1);
  const old = new Dexie(db.name);
  old.version(1).stores(Object.fromEntries(tables.map(([name, [keys]]) => [name, keys])));
  for (const [name, [, row]] of tables) await old.table(name).add(row);
  await old.table('preferences').add({ key: 'threshold', value: 6 });
  old.close();

  for (const [name, [, row]] of tables) expect(await db.table(name).toArray()).toEqual([row]);
  expect(await db.messages.where({ conversationId: 'c' }).count()).toBe(1);
  expect(await db.calibrations.count()).toBe(0);
  await db.gateUse.add({ model: 'a/b' });
  expect(await db.gateUse.where({ model: 'a/b' }).count()).toBe(1);
});
