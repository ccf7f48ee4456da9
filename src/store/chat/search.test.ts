import 'fake-indexeddb/auto';
import { freshBrowser } from '../testing/browser.ts';
import { beforeEach, expect, test } from 'vitest';
import { watch } from '../database.ts';
import { deleteConversation, renameConversation, updateMessage } from './conversations.ts';
import { loadSearchableChats, searchChats } from './search.ts';
import { importConversation } from './transfer.ts';

beforeEach(freshBrowser);

const search = async (query, limit?) => searchChats(await loadSearchableChats(), query, limit);
const found = async (query, limit?) =>
  (await search(query, limit)).map(({ conversation }) => conversation.id);

function imported(id, text, updatedAt) {
  const message = { id: `${id}-first`, parentId: null, role: 'user', text, chosenId: null };
  const messages = [{ ...message, trace: null, ratings: [] }];
  return importConversation({ id, title: id, createdAt: 0, updatedAt, throughId: null, messages });
}

test('accents and case do not count, and the excerpt keeps them', async () => {
  const filler = 'Große Straße. '.repeat(12);
  await imported('1', `${filler}Zoë met SØREN in Łódź, at the cafe.`, 1);
  await imported('2', 'がっこう', 2);
  for (const query of ['zoe', 'ZOË', 'soren lodz', 'café', 'strasse', 'zoe \u0301']) {
    expect(await found(query), query).toEqual(['1']);
  }
  expect([await found('がっ'), await found('かっ')]).toEqual([['2'], []]);
  const [hit] = await search('zoe');
  expect(hit.found.excerpt).toContain('Zoë met SØREN');
});

test('a word is found inside another, and in a script without spaces', async () => {
  await imported('1', 'Marmalade: 我喜欢果酱', 1);
  expect([await found('rmal 喜欢'), await found('rmal 讨厌')]).toEqual([['1'], []]);
});

test('the newest chats come first, up to the limit', async () => {
  for (const time of [2, 4, 1, 3]) await imported(`c${time}`, time === 4 ? 'Pears' : 'Plums', time);
  expect(await found('plums', 2)).toEqual(['c3', 'c2']);
});

test('a watched search follows an edit, a new title and a deletion', async () => {
  await imported('1', 'Plums', 1);
  let chats;
  const stop = watch(loadSearchableChats, (next) => (chats = next), expect.unreachable);
  const count = (query) => expect.poll(() => chats && searchChats(chats, query).length);
  await count('plums').toBe(1);
  await updateMessage('1-first', { text: 'Pears' });
  await count('pears').toBe(1);
  await count('plums').toBe(0);
  await renameConversation('1', 'Fruit');
  await count('fruit pears').toBe(1);
  await deleteConversation('1');
  await count('pears').toBe(0);
  stop();
});
