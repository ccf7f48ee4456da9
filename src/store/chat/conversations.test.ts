import 'fake-indexeddb/auto';
import { freshBrowser } from '../testing/browser.ts';
import { stageOf, traceOf } from '../testing/made-up.ts';
import { beforeEach, expect, test } from 'vitest';
import {
  addMessage,
  deleteConversation,
  loadConversation,
  memoriesFrom,
  openBranch,
  renameConversation,
  updateMessage,
} from './conversations.ts';
import { db } from '../database.ts';
import { addMemory, listMemories, rememberNote } from '../memory/memories.ts';
import { branchThrough } from './message-tree.ts';
import { DEFAULT_PREFERENCES, loadPreferences, savePreferences } from '../settings/preferences.ts';
import { loadRating, saveRating } from './ratings.ts';
import { loadSearchableChats, searchChats } from './search.ts';
import { saveTrace } from '../traces.ts';

beforeEach(freshBrowser);

async function chat(conversationId: string, question: string, answer: string) {
  const [parentId, id] = [`${conversationId}-q`, `${conversationId}-a`];
  await addMessage({ id: parentId, conversationId, parentId: null, role: 'user', text: question });
  await addMessage({ id, conversationId, parentId, role: 'assistant', text: answer });
  await saveTrace(traceOf(id, [stageOf('s1', answer)]));
  await saveRating({ traceId: id, stageId: 's1', thumb: 'up', note: '' });
}

const titleOf = async (id: string) => (await loadConversation(id))?.conversation.title;
const search = async (query: string) => searchChats(await loadSearchableChats(), query);
const found = async (query: string) =>
  (await search(query)).map(({ conversation }) => conversation.id).sort();

test('a first message names its conversation, cut between characters', async () => {
  await chat('a', `  Two\n lines ${'👩‍🔬'.repeat(50)}`, '');
  expect(await titleOf('a')).toBe(`Two lines ${'👩‍🔬'.repeat(14)}…`);
  await renameConversation('a', ' Chemistry ');
  await renameConversation('a', '  ');
  expect(await titleOf('a')).toBe('Chemistry');
});

test('two messages added at once are both kept, in one order', async () => {
  await chat('a', 'Q', 'A');
  const fields = { conversationId: 'a', parentId: 'a-a', role: 'user', text: '' } as const;
  const added = await Promise.all(['x', 'y'].map((id) => addMessage({ ...fields, id })));
  expect(added.map(({ sequence }) => sequence)).toEqual([2, 3]);
});

test('deleting a conversation takes all that is its own, and nothing else', async () => {
  await chat('a', 'Q', 'A');
  await chat('b', 'Q', 'A');
  await deleteConversation('a');
  const tables = [db.conversations, db.messages, db.traces, db.stages, db.ratings];
  expect(await Promise.all(tables.map((table) => table.count()))).toEqual([1, 2, 1, 1, 1]);
  expect(await loadRating('b-a', 's1')).toMatchObject({ thumb: 'up' });
});

test('the memories of a conversation go with it only when that is asked', async () => {
  await addMemory({ question: 'Q', text: 'Typed in' });
  for (const id of ['a', 'b', 'c']) {
    await chat(id, 'Q', 'A');
    await rememberNote({ traceId: `${id}-a`, stageId: 's1' }, 'Q', `From ${id}`);
  }
  expect(await memoriesFrom('a')).toHaveLength(1);
  await deleteConversation('a', { withMemories: true });
  await deleteConversation('b');
  const left = (await listMemories()).map(({ text }) => text);
  expect(left.sort()).toEqual(['From b', 'From c', 'Typed in']);
});

test('a late write does not bring a deleted conversation back', async () => {
  await chat('a', 'Q', 'A');
  await deleteConversation('a');
  expect(await updateMessage('a-a', { text: 'more' })).toBe(false);
  await expect(
    addMessage({ id: 'x', conversationId: 'a', parentId: 'a-a', role: 'user', text: 'More' }),
  ).rejects.toThrow('This conversation was deleted');
  expect(await loadConversation('a')).toBeNull();
});

test('search needs every word, in the title or any message, and reads them literally', async () => {
  await chat('a', 'Capital of France?', 'As far as anyone can tell, it is Paris (c++).');
  await chat('b', 'Cafe\u0301 in Paris', '東京にもあります');
  await renameConversation('a', 'Geography');
  expect(await found('')).toEqual(['a', 'b']);
  expect(await found('PARIS')).toEqual(['a', 'b']);
  expect(await found('geo france paris')).toEqual(['a']);
  expect(await found('café 東京')).toEqual(['b']);
  expect(await found('(c++')).toEqual(['a']);
  expect(await found('.*')).toEqual([]);
  expect(await search('c++')).toMatchObject([{ found: { excerpt: '…it is Paris (c++).' } }]);
});

const say = (id: string, parentId: string | null, text = id) =>
  addMessage({ id, conversationId: 'c', parentId, role: 'user', text });

async function opened(id: string) {
  await openBranch({ conversationId: 'c', id });
  const { conversation, messages } = (await loadConversation('c'))!;
  return branchThrough(messages, conversation.throughId).map(({ message }) => message.id);
}

test('a branch opens as it was left, whether by a switch or by an edit', async () => {
  await say('q1', null);
  await say('older', 'q1');
  await say('newer', 'q1');
  await opened('older');
  await say('q2', null);
  expect(await opened('q1')).toEqual(['q1', 'older']);
  expect(await opened('q2')).toEqual(['q2']);
  expect(await opened('q1')).toEqual(['q1', 'older']);
  await opened('newer');
  await opened('q2');
  expect(await opened('q1')).toEqual(['q1', 'newer']);
});

test('a hit names the message with the most words, and one on the open branch among equals', async () => {
  await say('q', null);
  await say('left', 'q', 'A red kite');
  await say('open', 'q', 'A red fox');
  const hit = async (query: string) => (await search(query))[0].found?.messageId;
  expect(await Promise.all(['red', 'kite', 'red kite', 'q'].map(hit))).toEqual([
    'open',
    'left',
    'left',
    undefined,
  ]);
});

test('preferences that were never changed have their defaults', async () => {
  await savePreferences({ theme: 'dark' });
  await savePreferences({ rounds: 3 });
  expect(await loadPreferences()).toEqual({ ...DEFAULT_PREFERENCES, theme: 'dark', rounds: 3 });
});
