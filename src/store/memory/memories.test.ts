import 'fake-indexeddb/auto';
import { beforeEach, expect, it } from 'vitest';
import { db } from '../database.ts';
import {
  editMemory,
  saveLearnedMemory,
  listMemories,
  loadRecallable,
  rememberNote,
  saveEmbedding,
  switchMemory,
} from './memories.ts';

beforeEach(() => db.memories.clear());

it('keeps one memory to a note, and an embedding only while it fits the question', async () => {
  const rated = { traceId: 't', stageId: 's1' };
  await rememberNote(rated, 'When?', 'Monday');
  await rememberNote(rated, 'When?', 'Friday');
  const [memory, ...others] = await listMemories();
  expect([memory.text, others]).toEqual(['Friday', []]);

  const vector = Float32Array.of(0.6, 0.8);
  await saveEmbedding(memory, vector);
  await editMemory(memory, { question: 'When?', text: 'Sunday' });
  expect(await loadRecallable()).toMatchObject([{ text: 'Sunday', vector }]);
  await editMemory(memory, { question: 'Where?', text: 'Here' });
  await saveEmbedding(memory, vector);
  expect(await loadRecallable()).toMatchObject([{ question: 'Where?', vector: undefined }]);
});

it('does not bring back a memory that was switched off when its check fails again', async () => {
  const failed = (question) => ({
    id: 't',
    memory: { learned: [{ question, text: 'Add.', cause: 'check' }] },
  });
  await saveLearnedMemory(failed('What is 2 + 2?'));
  await switchMemory((await listMemories())[0].id, false);
  await saveLearnedMemory(failed('what is 2 + 2'));
  expect([(await listMemories()).length, await loadRecallable()]).toEqual([1, []]);
});
