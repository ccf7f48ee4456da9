import 'fake-indexeddb/auto';
import { beforeEach, expect, it } from 'vitest';
import { db } from '../database.ts';
import { addSource } from '../sources/sources.ts';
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

it('recalls a note about a file only beside that file, as it does an older note', async () => {
  const invoice = (name, total) => ({ name, passages: [{ text: `Total: ${total}` }] });
  const attached = {
    first: invoice('a.pdf', 420),
    same: invoice('b.pdf', 420),
    other: invoice('a.pdf', 95),
  };
  await db.conversations.bulkPut([...Object.keys(attached), 'none'].map((id) => ({ id })));
  for (const [id, document] of Object.entries(attached)) await addSource(id, document);
  await db.messages.put({ id: 'reply', conversationId: 'first' });
  await db.traces.put({
    id: 'reply',
    sources: { passages: [{ file: 'a.pdf', text: 'Total: 420' }] },
  });
  const counts = () =>
    Promise.all(
      ['first', 'same', 'other', 'none'].map(async (id) => (await loadRecallable(id)).length),
    );

  await rememberNote({ traceId: 'reply', stageId: 's1' }, 'What is the total?', 'It is 480.');
  expect(await counts()).toEqual([1, 1, 0, 0]);
  await db.memories.toCollection().modify({ files: undefined });
  expect(await counts()).toEqual([1, 1, 0, 0]);
  await db.traces.clear();
  expect(await counts()).toEqual([1, 1, 0, 0]);
});
