import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { ChatMessage } from '../database.ts';
import { branchThrough } from './message-tree.ts';

/** Message n has the parent `parents[n]`; -1 makes it a first message. */
function treeOf(parents: number[]): ChatMessage[] {
  return parents.map((parent, sequence) => ({
    id: `${sequence}`,
    conversationId: 'c',
    parentId: parent < 0 ? null : `${parent}`,
    sequence,
    role: 'user',
    text: '',
    chosenId: null,
  }));
}

const idsThrough = (messages: ChatMessage[], id: string | null) =>
  branchThrough(messages, id).map(({ message }) => Number(message.id));

test('a branch goes on to the newest message below the one that was opened', () => {
  const messages = treeOf([-1, 0, 1, 0, 2, -1]).reverse();
  expect(idsThrough(messages, '0')).toEqual([0, 1, 2, 4]);
  expect(idsThrough(messages, '3')).toEqual([0, 3]);
  expect(idsThrough(messages, 'gone')).toEqual([5]);
  expect(idsThrough([], null)).toEqual([]);
});

test('any branch runs from a first message to a leaf, and lists every sibling', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(), { minLength: 1, maxLength: 40 }), fc.nat(), (picks, pick) => {
      const messages = treeOf(picks.map((value, index) => (value % (index + 1)) - 1));
      const through = messages[pick % messages.length];
      const turns = branchThrough(messages, through.id);
      const childrenOf = (id: string | null) => messages.filter((each) => each.parentId === id);
      expect(turns.map(({ message }) => message)).toContain(through);
      turns.forEach(({ message, siblings }, index) => {
        expect(siblings).toEqual(childrenOf(turns[index - 1]?.message.id ?? null));
        expect(siblings).toContain(message);
      });
      expect(childrenOf(turns.at(-1)!.message.id)).toEqual([]);
    }),
    { seed: 1 },
  );
});
