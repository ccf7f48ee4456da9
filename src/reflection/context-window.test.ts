import { expect, it } from 'vitest';
import { promptLength, turnsToLeaveOut } from './context-window.ts';
import { scriptedModel } from './testing/scripted-model.ts';

const model = scriptedModel([], { contextLength: 4000 });
const turnsOf = (lengths) =>
  lengths.map((length, at) => ({
    role: at % 2 ? 'assistant' : 'user',
    content: 'x'.repeat(length),
  }));
const chatOf = (count) => turnsOf(Array(count).fill(100));
const cutOf = (turns, more = {}) =>
  turnsToLeaveOut({
    model,
    limits: { maxTokens: 200 },
    turns,
    leftOut: 0,
    promptOf: (kept) => kept,
    ...more,
  });

it('keeps a long chat within the window, and seldom moves the cut', async () => {
  const cuts = [0];
  for (let count = 1; count < 120; count += 2) {
    const turns = chatOf(count);
    cuts.push(await cutOf(turns, { leftOut: cuts.at(-1) }));
    const kept = turns.slice(cuts.at(-1));
    expect(kept[0].role).toBe('user');
    expect(await promptLength(model, kept)).toBeLessThanOrEqual(4000 - 600);
  }
  expect([...new Set(cuts)]).toEqual([0, 18, 36, 54, 72, 90]);
});

it('makes room for thinking, and for whatever else the model reads', async () => {
  const turns = chatOf(25);
  const promptOf = (kept) => [{ role: 'system', content: 's'.repeat(1000) }, ...kept];
  expect(await cutOf(turns)).toBe(0);
  expect(await cutOf(turns, { limits: { maxTokens: 200, thinkTokens: 1500 } })).toBe(14);
  expect(await cutOf(turns, { promptOf })).toBe(14);
});

it.each([
  ['keeps a long exchange for its follow-up', [50, 50, 3400, 100, 50], 2],
  ['drops an exchange that leaves no room to answer', [50, 50, 3700, 100, 50], 4],
  ['cuts nothing for a question that cannot fit', [50, 50, 5000], 0],
])('%s', async (_, lengths, leftOut) => {
  expect(await cutOf(turnsOf(lengths))).toBe(leftOut);
});
