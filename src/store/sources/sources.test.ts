import 'fake-indexeddb/auto';
import { beforeEach, expect, test } from 'vitest';
import { similarity } from '../../reflection/retrieval/rank.ts';
import { checkBackup, restoreBackup, writeBackup } from '../backup/backup.ts';
import { addMessage, deleteConversation } from '../chat/conversations.ts';
import { freshBrowser } from '../testing/browser.ts';
import {
  addSource,
  listSources,
  moveSources,
  NEW_CHAT,
  saveVectors,
  vectorsOf,
} from './sources.ts';

const notes = (text) => ({ name: 'notes.md', passages: [{ text, line: 1 }] });

beforeEach(freshBrowser);

test('files follow a new chat, go with it, and come back from a backup with their embeddings', async () => {
  const vector = new Float32Array([0.6, -0.8, 0]);
  await addSource(NEW_CHAT, notes('One'));
  await saveVectors((await listSources(NEW_CHAT))[0].id, [vector]);
  await moveSources(NEW_CHAT, 'chat');
  await addMessage({ id: 'm', conversationId: 'chat', parentId: null, role: 'user', text: 'Hi' });
  const backup = await checkBackup(await writeBackup());

  await deleteConversation('chat');
  expect(await listSources('chat')).toEqual([]);
  await expect(addSource('chat', notes('Late'))).rejects.toThrow(/not on this device/);

  await restoreBackup(backup);
  const [restored] = await listSources('chat');
  expect(similarity(vectorsOf(restored)[0], vector)).toBeCloseTo(1, 4);
});

test('the same text is not attached twice, and another of the same name is told apart', async () => {
  await addSource(NEW_CHAT, notes('One'));
  await expect(addSource(NEW_CHAT, notes('One'))).rejects.toThrow(/attached already/);
  await addSource(NEW_CHAT, notes('Two'));
  expect((await listSources(NEW_CHAT)).map(({ name }) => name)).toEqual([
    'notes.md',
    'notes.md (2)',
  ]);
});
