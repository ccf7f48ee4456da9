import { expect, it } from 'vitest';
import { PROBE_FOLDER } from './format.ts';
import { summariseProbe } from './summary.ts';
import { ITEM_NAMES, savedProbe, textOf } from './testing/saved-probe.ts';

const { probe, results } = savedProbe();
const MARKED = ITEM_NAMES[results.findIndex(({ wrong }) => wrong.continuations)];

it('opens a folder of format 1, and loses no field of it', () => {
  expect(probe).toEqual(JSON.parse(textOf('probe.json')));
  expect(results).toEqual(ITEM_NAMES.map((name) => JSON.parse(textOf(`items/${name}`)).result));
  expect(summariseProbe(probe, results)).toMatchObject({
    arms: [
      { trigger: 'none', n: 1, accuracy: 0 },
      { trigger: 'Wait,', n: 1, accuracy: 1, byKind: [{ name: 'slip', n: 1 }] },
    ],
    models: [{ done: 2, tooLong: 1 }],
  });
});

it.each([
  [{ format: 2 }, 'probe.json was written by a newer Second Thought (format 2)'],
  [{ protocol: 'poetry' }, 'value at protocol). Choose a folder that "second-thought probe --out"'],
  [{ triggers: [] }, 'value at triggers'],
  [{ items: [probe.items[0], probe.items[0]] }, 'value at items'],
  [{ items: [{ ...probe.items[0], wrong: null }] }, 'value at items'],
])('refuses a damaged plan by name (%#)', (change, message) => {
  expect(() => PROBE_FOLDER.parsePlan(JSON.stringify({ ...probe, ...change }))).toThrow(message);
});

it.each([{ id: 'another' }, { triggers: ['none'] }, { items: [] }, { models: [] }])(
  'refuses an item of another probe (%j)',
  (change) => {
    expect(() =>
      PROBE_FOLDER.itemParser({ ...probe, ...change })(MARKED, textOf(`items/${MARKED}`)),
    ).toThrow(`items/${MARKED} does not belong to this probe`);
  },
);

it('refuses a damaged item, and says how to mend it', () => {
  const text = textOf(`items/${MARKED}`).replace('"verdict":"right"', '"verdict":"fine"');
  expect(() => PROBE_FOLDER.itemParser(probe)(MARKED, text)).toThrow(
    /verdict\)\. Delete that file/,
  );
});
