import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stageOf } from '../../../reflection/testing/made-up.ts';
import {
  describeCost,
  describeEdits,
  describeExtraCost,
  describeScore,
  describeUses,
  diffWords,
} from './captions.ts';

const draft = stageOf('draft', ['a', 'b', 'c'], { latencyMs: 500 });
const gateStage = stageOf('gate', [], { model: null, latencyMs: 0 });
const critique = stageOf('critique', ['d'], { latencyMs: 1200 });
const revision = stageOf('revise', ['e'], { lead: draft.tokens, latencyMs: 300 });

test('the cost of reflecting leaves out the draft, and tokens that were kept from it', () => {
  const stages = [draft, gateStage, critique, revision];
  expect(describeExtraCost(stages)).toBe('Reflecting added 2 tokens and 1.5 s.');
  expect(describeCost(stages)).toBe('5 tokens · 2 s · 2.5 tokens/s');
});

test('a gate that did not fire costs nothing', () => {
  expect(describeExtraCost([draft, gateStage])).toBeNull();
});

test('no speed is given while a stage is still untimed', () => {
  expect(describeCost([draft, { ...critique, endReason: null, latencyMs: 0 }])).toBe('4 tokens');
});

test('thinking before the draft is not reflection, and attempts side by side share their time', () => {
  const thought = stageOf('think', ['a']);
  const attempt = stageOf('sample', ['b'], { latencyMs: 2000, computeMs: 1000 });
  expect(describeExtraCost([thought, draft])).toBeNull();
  expect(describeExtraCost([draft, attempt, attempt])).toBe('Reflecting added 2 tokens and 2 s.');
});

const gate = { score: 2, threshold: 1, fired: true, cause: 'doubt' } as const;

test('a chance of being wrong is given only where labels stand behind it', () => {
  const said = (['labels', 'rate', 'learning'] as const).map((basis) =>
    describeScore({ ...gate, kind: 'fact', basis }),
  );
  expect(said.map((words) => words.includes('75% chance'))).toEqual([true, false, false]);
  expect(said[2]).toContain('still learning');
});

test('open prose, a summed score and a control gate each say what they are', () => {
  expect(describeScore({ ...gate, kind: 'open', basis: 'labels' })).toContain('open prose');
  expect(describeScore(gate)).toContain('added up');
  expect(describeScore({ ...gate, kind: 'fact' }, 'length')).not.toContain('bits');
});

test.each([
  ['6 × 9 = 56, so 56.', '6 × 9 = 54, so 54.', '“56” became “54”.'],
  ['It is 1,250.5 km', 'It is 1,250.7 km', '“1,250.5” became “1,250.7”.'],
  ['首都是上海', '首都是北京', '“上海” became “北京”.'],
  ['Yes.', 'Yes, it is so.', '3 words added.'],
  ['a  b\n', 'a\nb', 'No word changed.'],
  ['x is 5', 'x is -5', 'Only signs and punctuation changed.'],
])('from %j to %j: %s', (before, after, summary) => {
  expect(describeEdits(diffWords(before, after))).toBe(summary);
});

test('both texts can be read back from a diff', () => {
  const anyText = fc.string({ unit: fc.constantFrom('a', 'b', '1', '.', ' ', '\n', '😀', '单') });
  fc.assert(
    fc.property(anyText, anyText, (before, after) => {
      const edits = diffWords(before, after);
      const side = (name: 'added' | 'removed') =>
        edits.map((edit) => ('kept' in edit ? edit.kept : edit[name].join(''))).join('');
      expect(side('added')).toBe(after.trim());
      expect(side('removed').replace(/\s/g, '')).toBe(before.replace(/\s/g, ''));
    }),
    { seed: 3, numRuns: 500 },
  );
});

test('long texts with little in common are one replacement', () => {
  const edits = diffWords(`same ${'a '.repeat(5000)}`, `same ${'b '.repeat(5000)}`);
  expect(describeEdits(edits)).toBe('5,001 words added, 5,001 words removed.');
});

const quiet = { score: 1, kind: 'fact', faulty: false, fired: false, extraCost: 0 } as const;

test('extra time is a share of all the drafting, and not of the drafts that fired', () => {
  const uses = [
    { ...quiet, draftCost: 300 },
    { ...quiet, draftCost: 100, fired: true, extraCost: 80 },
  ];
  expect(describeUses(uses)).toBe(
    'Lately it reflected on 1 of 2 drafts (50%), which took 20% extra time.',
  );
  expect(describeUses([{ ...quiet, draftCost: 0 }])).toContain('0% extra time');
  expect(describeUses([])).toBe('');
});
