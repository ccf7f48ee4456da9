import { freshBrowser } from '../testing/browser.ts';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { checkBackup, restoreBackup, writeBackup } from '../backup/backup.ts';
import { importConversation } from './transfer.ts';
import {
  addMessage,
  deleteConversation,
  listConversations,
  renameConversation,
  updateMessage,
} from './conversations.ts';
import { db } from '../database.ts';
import { withoutAccents } from './search-accents.ts';
import { updateSearchIndex } from './search-indexing.ts';
import { foldedWords } from './search-ranges.ts';
import { searchConversations } from './search.ts';
import { fixtureFile, loadDatabase } from '../testing/raw-database.ts';

beforeEach(freshBrowser);
afterEach(() => vi.restoreAllMocks());

const TINY = { least: 1, full: 3 };

const found = async (query, limit?) =>
  (await searchConversations(query, limit)).map(({ conversation }) => conversation.id);

/** What reading everything finds. */
async function scanned(query) {
  const words = withoutAccents(query).split(/\s+/).filter(Boolean);
  const patterns = words.map((word) => new RegExp(word.replaceAll('.', '\\.'), 'iu'));
  const messages = await db.messages.toArray();
  const holdsAll = ({ id, title }) => {
    const own = messages.filter(({ conversationId }) => conversationId === id);
    const text = withoutAccents([title, ...own.map(({ text }) => text)].join('\n'));
    return patterns.every((pattern) => pattern.test(text));
  };
  return (await listConversations()).filter(holdsAll).map(({ id }) => id);
}

function imported(id, text, updatedAt) {
  const message = { id: `${id}-first`, parentId: null, role: 'user', text, chosenId: null };
  const messages = [{ ...message, trace: null, ratings: [] }];
  return importConversation({ id, title: id, createdAt: 0, updatedAt, throughId: null, messages });
}

async function storeChats(count) {
  const chats = Array.from({ length: count }, (_, at) => ({ id: `c${at}`, updatedAt: at }));
  await db.conversations.bulkAdd(chats.map((chat) => ({ ...chat, title: '', length: 1 })));
  const text = (id) => `the <${id}>`;
  await db.messages.bulkAdd(chats.map(({ id }) => ({ id, conversationId: id, text: text(id) })));
}

async function messagesReadBy(work) {
  let count = 0;
  const hook = (row) => (count++, row);
  db.messages.hook('reading', hook);
  await work();
  db.messages.hook('reading').unsubscribe(hook);
  return count;
}

test('after any changes, and under any clock, it finds what reading everything finds', async () => {
  const unit = fc.constantFrom(...'aAsSſßẞΣσςéeøOıİᾳ東. \n', 'e\u0301');
  const change = fc.record({
    kind: fc.constantFrom('add', 'add', 'edit', 'rename', 'delete', 'import', 'index', 'index'),
    id: fc.constantFrom('1', '2', '3', '4', '5'),
    text: fc.string({ unit, minLength: 2, maxLength: 8 }),
    time: fc.nat(6),
  });
  const queries = fc.array(fc.string({ unit, maxLength: 3 }), { minLength: 4, maxLength: 4 });
  const changes = fc.array(change, { minLength: 20, maxLength: 20 });
  const property = fc.asyncProperty(changes, queries, async (changes, queries) => {
    await freshBrowser();
    for (const [at, { kind, id, text, time }] of changes.entries()) {
      vi.spyOn(Date, 'now').mockReturnValue(time);
      const [first] = await db.messages.where({ conversationId: id }).primaryKeys();
      const message = { id: `m${at}`, conversationId: id, parentId: null, role: 'user', text };
      await {
        add: () => addMessage(message),
        edit: () => updateMessage(first ?? '', { text }),
        rename: () => renameConversation(id, text),
        delete: () => deleteConversation(id),
        import: () => imported(`${at}0`, text, time),
        index: () => updateSearchIndex(TINY),
      }[kind]();
      expect(await found(text)).toEqual(await scanned(text));
    }
    await updateSearchIndex(TINY);
    for (const query of queries) {
      expect(await found(query, 3)).toEqual((await scanned(query)).slice(0, 3));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 8 });
});

test('accents do not count, with or without the index, and the excerpt keeps them', async () => {
  const filler = 'Große Straße. '.repeat(12);
  await imported('1', `${filler}Zoë met SØREN in Łódź, at the cafe.`, 1);
  await imported('2', 'がっこう', 2);
  for (const prepare of [() => {}, () => updateSearchIndex(TINY)]) {
    await prepare();
    for (const query of ['zoe', 'ZOË', 'soren lodz', 'café', 'strasse', 'zoe \u0301']) {
      expect(await found(query), query).toEqual(['1']);
    }
    expect([await found('がっ'), await found('かっ')]).toEqual([['2'], []]);
  }
  const [hit] = await searchConversations('zoe');
  expect(hit.found.excerpt).toContain('Zoë met SØREN');
});

test('letters that a pattern takes for the same fold alike', () => {
  const all = Array.from({ length: 0x1f000 }, (_, code) => String.fromCodePoint(code));
  const cased = all.filter((each) => /\p{CWCM}/u.test(each) && each === each.normalize());
  const text = cased.join('');
  const unlike = cased.filter((letter) =>
    text
      .match(new RegExp(letter, 'giu'))
      .some((other) => foldedWords(other)[0] !== foldedWords(letter)[0]),
  );
  expect(unlike).toEqual([]);
});

test('a search reads no more messages among many chats than among few', async () => {
  const reads = [];
  for (const count of [60, 240]) {
    await freshBrowser();
    await storeChats(count);
    await updateSearchIndex({ least: 1, full: 60 });
    for (const query of ['THE', '<c7>', 'zeppelin', '']) {
      reads.push(await messagesReadBy(() => searchConversations(query, 10)));
    }
  }
  expect(reads).toEqual([50, 1, 0, 0, 50, 1, 0, 0]);
});

test('a change made while its range is being indexed is not missed', async () => {
  await storeChats(3);
  const transaction = db.transaction.bind(db);
  // The first transaction of the indexing is the one that saves what it has read.
  vi.spyOn(db, 'transaction').mockImplementationOnce(async (...saving) => {
    await updateMessage('c1', { text: 'late' });
    return transaction(...saving);
  });
  await updateSearchIndex(TINY);
  expect(await found('late')).toEqual(['c1']);
});

test('the words of a deleted chat leave the index with it', async () => {
  await storeChats(6);
  await updateSearchIndex(TINY);
  const words = async () => JSON.stringify(await db.searchWords.toArray());
  expect(await words()).toContain('<C4>');
  await deleteConversation('c4');
  expect(await words()).not.toContain('<C4>');
  expect(await words()).toContain('<C1>');
});

test.each([
  ['database', () => loadDatabase('version-4')],
  [
    'backup',
    async () => {
      await storeChats(6);
      await updateSearchIndex(TINY);
      await restoreBackup(await checkBackup(fixtureFile('version-4', 'everything.backup')));
    },
  ],
])('an older %s is searched at once, and then indexed', async (_, open) => {
  await open();
  expect([await found('你好 pari'), await found('<c1>')]).toEqual([['chat'], []]);
  await updateSearchIndex(TINY);
  expect(await found('你好 pari')).toEqual(['chat']);
  expect(await messagesReadBy(() => found('zeppelin'))).toBe(0);
  expect((await checkBackup(await writeBackup())).counts.searchWords).toBeUndefined();
});
