import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { decideGate } from '../../../reflection/gate/gate.ts';
import { readDraft } from '../../../reflection/gate/score.ts';
import { summarise } from '../summary.ts';
import { draftsOf } from './drafts.ts';
import { replay } from './replay.ts';
import { doubtfulRun } from './testing/made-up-drafts.ts';

const { experiment, results, finished } = doubtfulRun(8);
const { arms } = experiment;
const [CRITIQUE, AUTO] = [1, 2];
const scored = (scores) => results.map((result, at) => ({ result, score: scores[at] }));

test('each point is what the real gate would give, and the last is the arm itself', () => {
  const gated = fc.record({ score: fc.nat(4), faulty: fc.boolean() });
  const { cost, fixes, comparison } = summarise(experiment, results).arms[CRITIQUE];
  const check = (gates) => {
    const drafts = results.map((result, at) => ({ result, kind: 'working', ...gates[at] }));
    const { points, random } = replay(drafts, arms, CRITIQUE);
    for (const point of points) {
      const fired = drafts.filter((draft) => decideGate(draft, point.threshold, null).fired);
      const fixed = fired.filter(({ result }) => ['q1', 'q5'].includes(result.itemId)).length;
      const activation = fired.length / 8;
      expect(point).toMatchObject({ activation, cost: 1 + 2 * activation, gain: fixed / 8 });
    }
    expect(random[1]).toMatchObject({ cost, fixes, breaks: 0, gain: comparison.difference });
  };
  fc.assert(fc.property(fc.array(gated, { minLength: 8, maxLength: 8 }), check), { seed: 1 });
});

test('a gated arm is replayed only down to the first draft that it left alone', () => {
  const drafts = scored([1, 9, 8, 1, 1, 7, 1, 1]);
  expect(replay(drafts, arms, AUTO)).toMatchObject({
    points: [
      { threshold: 9, fixes: 0 },
      { threshold: 8, fixes: 1 },
    ],
    random: null,
  });
  const always = arms.with(AUTO, { ...arms[AUTO], settings: { threshold: 0 } });
  expect(replay(drafts, always, AUTO).points.at(-1)).toMatchObject({ activation: 1, fixes: 2 });
});

test('a strategy that writes its own draft is charged for the plain one too', () => {
  const own = arms.with(CRITIQUE, { id: 'tags', strategy: 'tags', settings: {} });
  expect(replay(scored(Array(8).fill(1)), own, CRITIQUE).points.at(-1).cost).toBe(4);
});

test("a draft is read from its trace only where today's features are not stored", async () => {
  const today = readDraft([], 'Who?');
  const stored = [
    { ...results[0], reading: today, faulty: true },
    { ...results[1], reading: { kind: 'fact', features: { bias: 1, retired: 2 } } },
    results[2],
    { ...results[3], arms: [{ ...results[3].arms[0], fault: 'Too long.' }] },
  ];
  const traceOf = ({ itemId }) => finished.find(({ result }) => result.itemId === itemId).traces[0];
  const plainTrace = vi.fn(async (result) => traceOf(result));
  const read = (at) => readDraft(traceOf(results[at]).stages[0].tokens, experiment.items[at].input);
  expect(await draftsOf({ experiment, results: stored }, 0, plainTrace)).toMatchObject([
    { reading: today, faulty: true, wrong: false },
    { reading: read(1), faulty: false, wrong: true },
    { reading: read(2), wrong: false },
  ]);
  expect(plainTrace).toHaveBeenCalledTimes(2);
});
