import { expect, it } from 'vitest';
import { differInSpecifics, recall, swappedWord, topicOf, withMemories } from './memory.ts';

/** A vector at this cosine from what `embedder` makes of every question. */
const at = (cosine) => Float32Array.of(cosine, Math.sqrt(1 - cosine ** 2));
const WORDS = { boiling: at(0), freezing: at(1) };
const embedder = { embed: async (texts) => texts.map((text) => WORDS[text] ?? at(1)) };
const entry = (id, question, cosine?) => ({
  id,
  question,
  text: `${id}!`,
  cause: 'note',
  vector: cosine && at(cosine),
});
const idsFor = async (memories, question, search = { embedder }) =>
  (await recall(memories, question, search)).map(({ id }) => id);

it('recalls what is close, in the order learned, and leaves the far and the outdone', async () => {
  const memories = [
    ['old', 0.9],
    ['far', 0.2],
    ['outdone', 0.8],
    ['new', 0.95],
  ].map(([id, cosine]) => entry(id, 'When is the rent due?', cosine));
  expect(await idsFor(memories, 'By what date do I pay rent?')).toEqual(['old', 'new']);
  expect(await idsFor([memories[1]], 'By what date do I pay rent?')).toEqual([]);
});

it('finds the same words with no embedder, whatever their case and spacing', async () => {
  const memories = [entry('rent', 'When is the rent due?'), entry('sum', 'What is 2+3?')];
  expect(await idsFor(memories, ' when is the  rent due', {})).toEqual(['rent']);
  expect(await idsFor(memories, 'What is 2*3?', {})).toEqual([]);
});

it('lets a synonym through, but not one word that changes the question', async () => {
  const memories = [entry('point', 'What is the freezing point of tin?', 0.9)];
  expect(await idsFor(memories, 'What is the boiling point of tin?')).toEqual([]);
  expect(await idsFor(memories, 'What is the solidifying point of tin?')).toEqual(['point']);
});

it('takes no word for a swap that stands in another place', () => {
  expect(swappedWord('When is the rent due?', 'When must I pay the rent?')).toBeNull();
  expect(swappedWord('When is the rent due?', 'when is the tax due')).toEqual(['rent', 'tax']);
});

it.each([
  ['What is the capital of Australia?', 'and the capital of austria', true],
  ['Is the pool open on Monday?', 'Can I swim on Friday?', true],
  ['What is 17 times 23?', 'What is 17 times 32?', true],
  ['When does the band play?', 'Where does the band play?', true],
  ['What is 17 + 23?', 'What is 17 × 23?', true],
  ['What is 17 times 23?', 'Multiply twenty-three by 17.', false],
  ['What is the capital of Australia?', 'Name the Australian capital.', false],
  ['What is the Wi-Fi password?', 'Which one unlocks the wifi?', false],
])('"%s" against "%s" has other specifics: %s', (one, other, differs) => {
  expect([differInSpecifics(one, other), differInSpecifics(other, one)]).toEqual([
    differs,
    differs,
  ]);
});

it('ties a follow-up to the question that it leans on', () => {
  const topic = (...asked) => topicOf(asked.map((content) => ({ role: 'user', content })));
  expect(topic('Hello', 'Who wrote Emma?', 'Why?', 'When was she born?')).toBe(
    'Who wrote Emma?\nWhen was she born?',
  );
  expect(topic('Who wrote Emma?', 'How tall is Everest?')).toBe('How tall is Everest?');
  expect([topic('Why?'), topic()]).toEqual(['Why?', '']);
});

it('changes only the last turn, and bounds a memory of any length', () => {
  const messages = ['system', 'user', 'assistant', 'user'].map((role) => ({ role, content: role }));
  const long = { question: 'q'.repeat(1e5), text: 't'.repeat(1e5), cause: 'note' };
  const given = withMemories(messages, [long]);
  expect(given.slice(0, -1)).toEqual(messages.slice(0, -1));
  expect(given[3].content).toMatch(/t{1000}…/);
  expect(given[3].content.length).toBeLessThan(1500);
});
