import 'fake-indexeddb/auto';
import fc from 'fast-check';
import { beforeEach, expect, test } from 'vitest';
import { stageOf, traceOf } from '../../reflection/testing/made-up.ts';
import { db } from '../database.ts';
import { everythingStored, freshBrowser } from '../testing/browser.ts';
import { chatOf, question, reply } from '../testing/made-up-chat.ts';
import { loadTrace, saveTrace } from '../traces.ts';
import { addMessage, deleteConversation } from './conversations.ts';
import { rateBlind } from './ratings.ts';
import {
  CONVERSATION_LIMITS,
  exportConversation,
  importConversation,
  loadForExport,
  readConversation,
  writeConversation,
} from './transfer.ts';

beforeEach(freshBrowser);

const words = fc.string({ unit: 'binary', maxLength: 8 });
const float = fc.float({ min: 0, max: 32, noNaN: true });
const choice = { id: fc.nat(), text: words, logprob: float.map((value) => -1 - Math.floor(value)) };
const token = fc.record({
  ...choice,
  entropyBits: float,
  alternatives: fc.array(fc.record(choice), { maxLength: 2 }),
});
const sketch = fc.record({
  parent: fc.nat(),
  isReply: fc.boolean(),
  text: words,
  tokens: fc.array(token, { maxLength: 3 }),
  note: fc.option(words),
});

const chats = fc.array(sketch, { minLength: 1, maxLength: 8 }).map((sketches) => {
  const messages = [];
  for (const [at, { parent, isReply, text, tokens, note }] of sketches.entries()) {
    const above = messages[parent % (at + 1)];
    const trace = traceOf([stageOf('draft', [], { text, tokens, lead: tokens.slice(1) })]);
    const ratings = note === null ? [] : [{ stageId: 'draft', thumb: 'up', note, ratedAt: at }];
    messages.push(
      isReply && above?.role === 'user'
        ? { ...reply(`m${at}`, above.id, trace), ratings, held: at % 2 === 0 }
        : question(`m${at}`, above?.id ?? null, text),
    );
  }
  return chatOf(messages, { title: `A${sketches[0].text}`, throughId: messages.at(-1).id });
});

const throughFile = async (chat) => readConversation(new File([writeConversation(chat)], 'a.json'));

test('any chat survives export and import, and a second import is a copy with ids of its own', async () => {
  await fc.assert(
    fc.asyncProperty(chats, async (chat) => {
      expect(await importConversation(await throughFile(chat))).toBe('chat');
      const exported = await loadForExport('chat');
      expect(exported).toEqual(chat);

      const copy = await loadForExport(await importConversation(await throughFile(exported)));
      expect(await loadForExport('chat')).toEqual(chat);
      const oldIds = new Map(copy.messages.map(({ id }, at) => [id, `m${at}`])).set(
        copy.id,
        'chat',
      );
      expect([...oldIds.keys()].filter((id) => id.length !== 36)).toEqual([]);
      expect(JSON.parse(JSON.stringify(copy), (_, value) => oldIds.get(value) ?? value)).toEqual(
        chat,
      );

      await Promise.all(['chat', copy.id].map(deleteConversation));
      expect(Object.values(await everythingStored()).flat()).toEqual([{}]);
    }),
    { seed: 7, numRuns: 25 },
  );
});

test.each([
  ['another chat’s message', 'chat', 'taken'],
  ['a run’s trace', 'chat', 'traced'],
  ['a future run’s trace', 'chat', 'run:0:1:a'],
  ['nothing, but would break the address', 'a/b', 'r'],
])('ids are new where one is that of %s', async (_, id, replyId) => {
  await addMessage({ id: 'taken', conversationId: 'c', parentId: null, role: 'user', text: 'Hi' });
  await saveTrace(traceOf([stageOf('draft', ['Mine'])], { id: 'traced' }));
  const chat = chatOf([question('q', null), reply(replyId, 'q')], { id });
  const imported = await loadForExport(await importConversation(chat));
  expect([imported.id, imported.messages[1].id].map(({ length }) => length)).toEqual([36, 36]);
  expect((await loadTrace('traced')).stages[0].text).toBe('Mine');
});

test('an import that fails at its last reply leaves nothing, and the chat can be carried on', async () => {
  const before = await everythingStored();
  const messages = [question('q', null), reply('r', 'q')];
  const broken = reply('last', 'q', traceOf([stageOf('draft', [], { lead: null })]));
  await expect(importConversation(chatOf([...messages, broken]))).rejects.toThrow();
  expect(await everythingStored()).toEqual(before);

  const conversationId = await importConversation(chatOf(messages, { title: ' ' }));
  expect((await loadForExport(conversationId)).title).toBe('Imported chat');
  const next = await addMessage({
    id: 'n',
    conversationId,
    parentId: 'r',
    role: 'user',
    text: 'Go',
  });
  expect(next.sequence).toBe(2);
});

test('a thumb after an export is not blind, and one before it stays so', async () => {
  const message = { conversationId: 'chat', text: 'Hello' };
  await addMessage({ ...message, id: 'asked', parentId: null, role: 'user' });
  for (const id of ['before', 'after']) {
    await addMessage({ ...message, id, parentId: 'asked', role: 'assistant' });
    await saveTrace(traceOf([stageOf('draft', ['Hi'])], { id, blind: { arm: 'plain' } }));
  }
  await rateBlind('before', 'draft', 'up');
  const { messages } = await exportConversation('chat');
  await rateBlind('after', 'draft', 'up');
  const reveals = [{ reveal: { thumb: 'up' } }, { reveal: { thumb: null } }];
  expect(await db.messages.bulkGet(['before', 'after'])).toMatchObject(reveals);
  expect(messages.slice(1)).toMatchObject(reveals);
});

const chat = chatOf([question('q', null, 'Ça va ?\r\n'), reply('r', 'q'), question('next', 'r')]);
const text = await writeConversation(chat).text();
const read = (content) => readConversation(new File([content], 'my.json'));

test('a chat is read back, also as an editor saves it', async () => {
  const indented = JSON.stringify({ comment: 'Mine', ...JSON.parse(text) }, null, '\t');
  for (const content of [text, `\ufeff${indented.replaceAll('\n', '\r\n')}`]) {
    expect(await read(content)).toEqual(chat);
  }
});

test.each([
  ['', 'is not an exported chat'],
  ['# A chat', 'is not an exported chat'],
  ['{"messages":[]}', 'is not an exported chat'],
  ['['.repeat(1e5) + ']'.repeat(1e5), 'is not an exported chat'],
  [text.slice(0, -9), 'is cut off'],
  ['\0\x01\0\x02', 'holds binary data'],
  [text.replace('"format":1', '"format":2'), 'was made by a newer Second Thought'],
  [text.replace('"format":1', '"format":0'), 'is damaged: a wrong or missing value at format'],
])('a file that is no sound export is refused by name (%#)', async (content, cause) => {
  await expect(read(content)).rejects.toThrow(`my.json ${cause}`);
});

const rating = { stageId: 'draft', thumb: 'up', note: '', ratedAt: 0 };

test.each([
  ['it has no messages', (file) => (file.messages = [])],
  ['its open branch is missing', (file) => (file.throughId = 'gone')],
  ['message 1 is its own ancestor', ({ messages }) => (messages[0].parentId = 'next')],
  ['message 3 is its own ancestor', ({ messages }) => (messages[2].parentId = 'next')],
  ['message 3 has the id of another', ({ messages }) => (messages[2].id = 'q')],
  ['the parent of message 3 is missing', ({ messages }) => (messages[2].parentId = 'gone')],
  ['message 1 comes before its parent', ({ messages }) => messages.reverse()],
  ['message 2 is a reply to no question', ({ messages }) => (messages[1].parentId = null)],
  ['message 1 is no reply', ({ messages }) => (messages[0].trace = messages[1].trace)],
  ['message 2 has the trace of another', ({ messages }) => (messages[1].trace.id = 'q')],
  ['message 2 has two ratings', ({ messages }) => (messages[1].ratings = [rating, rating])],
  ['message 2 lacks one of its stages', ({ messages }) => (messages[1].trace.answerId = 'gone')],
  [
    'message 2 has a stage that is its own ancestor',
    ({ messages }) => (messages[1].trace.stages[0].parentId = 'draft'),
  ],
  ['a wrong or missing value at messages.0.role', ({ messages }) => (messages[0].role = 'system')],
  ['a wrong or missing value at createdAt', (file) => (file.createdAt = 9e15)],
])('a tree is refused where %s', async (cause, spoil) => {
  const file = JSON.parse(text);
  spoil(file);
  await expect(read(JSON.stringify(file))).rejects.toThrow(`my.json is damaged: ${cause}`);
});

test('the longest chat is read, and a longer or larger one is neither written nor read', async () => {
  const messages = Array.from({ length: CONVERSATION_LIMITS.messages }, (_, at) =>
    question(`m${at}`, at ? `m${at - 1}` : null),
  );
  const fileOf = () => JSON.stringify({ ...JSON.parse(text), messages });
  expect((await read(fileOf())).messages).toHaveLength(20_000);
  messages.push(question('last', null));
  await expect(read(fileOf())).rejects.toThrow('my.json has over 20,000 messages');
  expect(() => writeConversation(chatOf(messages))).toThrow('This chat has over 20,000 messages');
  const large = { name: 'my.json', size: CONVERSATION_LIMITS.bytes + 1 };
  await expect(readConversation(large)).rejects.toThrow('my.json is over the limit of 250 MB');
});
