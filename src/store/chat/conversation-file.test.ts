import { expect, test } from 'vitest';
import { CONVERSATION_LIMITS, readConversation, writeConversation } from './conversation-file.ts';
import { chatOf, question, reply } from '../testing/made-up-chat.ts';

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
