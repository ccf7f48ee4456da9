import { expect, test } from 'vitest';
import { describeCost, describeExtraCost } from './cost.ts';
import { stageOf } from '../../../reflection/testing/made-up.ts';

const draft = stageOf('draft', ['a', 'b', 'c'], { latencyMs: 500 });
const gate = stageOf('gate', [], { model: null, latencyMs: 0 });
const critique = stageOf('critique', ['d'], { latencyMs: 1200 });
const revision = stageOf('revise', ['e'], { lead: draft.tokens, latencyMs: 300 });

test('the cost of reflecting leaves out the draft, and tokens that were kept from it', () => {
  const stages = [draft, gate, critique, revision];
  expect(describeExtraCost(stages)).toBe('Reflecting added 2 tokens and 1.5 s.');
  expect(describeCost(stages)).toBe('5 tokens · 2 s · 2.5 tokens/s');
});

test('a gate that did not fire costs nothing', () => {
  expect(describeExtraCost([draft, gate])).toBeNull();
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
