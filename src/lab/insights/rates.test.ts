import { expect, test } from 'vitest';
import { stageOf, traceOf } from '../../reflection/testing/made-up.ts';
import { daysAfter, thumbsOverTime } from './period.ts';
import { balanceOf, costsByStage, measure, type RateId } from './rates.ts';
import { blindTurnsWithin, replyOf, wasHarmed, wasHelped, within } from './replies.ts';
import * as chat from './testing/made-up-chat.ts';

const { REPAIRED, UNREPAIRED, WORSENED, repliesOf, times } = chat;

test.each<[string, chat.Turn, unknown[]]>([
  ['a repair', REPAIRED, ['better', 'checks', true, false]],
  ['a repair of form', { ...REPAIRED, check: 'instructions' }, [null, null, false, false]],
  ['a fault left in', UNREPAIRED, ['same', 'checks', false, false]],
  ['a new fault', { outcome: 'revised', faults: [0, 1] }, ['worse', 'checks', false, true]],
  ['a revision that nobody judged', { outcome: 'revised' }, [null, null, false, false]],
  ['one thumb alone', { outcome: 'revised', thumbs: { revise: 'up' } }, [null, null, false, false]],
  ['a fault with reflection off', { faults: [1] }, [null, null, false, false]],
  [
    'a repair that was undone',
    { ...REPAIRED, chosenId: 'draft' },
    ['worse', 'person', false, true],
  ],
  ['an offer taken', { outcome: 'offered', chosenId: 'revise' }, ['better', 'person', true, false]],
  [
    'an offer refused',
    { outcome: 'offered', chosenId: 'draft' },
    ['worse', 'person', false, false],
  ],
  ['an offer ignored', { outcome: 'offered', faults: [1, 0] }, ['better', 'checks', false, false]],
  [
    'two thumbs down',
    { ...REPAIRED, thumbs: { draft: 'down', revise: 'down' } },
    ['same', 'person', false, false],
  ],
])('%s: the change, who judged it, and whether it helped or harmed', (_, turn, expected) => {
  const [reply] = repliesOf([turn]);
  expect([reply.change, reply.changeBy, wasHelped(reply), wasHarmed(reply)]).toEqual(expected);
});

const MIXED = repliesOf([
  ...times(3, { ...REPAIRED, thumbs: { revise: 'up' } }),
  { ...WORSENED, thumbs: { revise: 'down' } },
  UNREPAIRED,
  { outcome: 'offered' },
  { outcome: 'repaired', check: 'unsupported', faults: [3, 1] },
  { outcome: 'repaired', check: 'unsupported', faults: [1, 0] },
  { check: 'unsupported' },
  { strategy: 'none', model: 'other/model', thumbs: { draft: 'down' } },
  { outcome: 'stopped', thumbs: { draft: 'down' } },
]);

test.each<[RateId, number, number]>([
  ['gate', 8, 9],
  ['reflected', 8, 10],
  ['kept', 5, 7],
  ['effectiveness', 5, 7],
  ['overCorrection', 1, 7],
  ['thumbs', 3, 4],
  ['unsupportedBefore', 2, 3],
  ['unsupportedAfter', 1, 3],
])('%s is %i of %i', (id, hits, count) => {
  expect(measure(id, MIXED).rate).toMatchObject({ hits, count });
  expect(measure(id, []).rate).toBeNull();
});

test('costs are summed by stage, and set against the gain', () => {
  expect(costsByStage(MIXED)).toMatchObject([
    { stage: 'draft', replies: { length: 10 }, meanWritten: 4, medianMs: 1000, share: 10 / 24 },
    { stage: 'revise', replies: { length: 7 }, meanRead: 10, slowMs: 2000 },
  ]);
  expect(balanceOf(MIXED)).toMatchObject({
    gain: { value: 0.4, count: 10 },
    extraTime: { value: 1.4 },
    msPerGain: 3500,
  });
});

test('attempts side by side are charged their share of the engine, not the clock', () => {
  const sample = (id) => stageOf('sample', ['a'], { id, latencyMs: 900, computeMs: 300 });
  const { costs } = chat.factsOfTrace(traceOf([stageOf('draft', ['a']), sample('a'), sample('b')]));
  expect(costs[1]).toEqual({ stage: 'sample', written: 2, read: 20, ms: 600 });
});

test('a search that takes the draft over again has made no revision', () => {
  const draft = stageOf('draft', ['a', 'b']);
  const outcome = { kind: 'kept', reason: '' } as const;
  const stages = [draft, stageOf('revise', [], { lead: draft.tokens })];
  expect(chat.factsOfTrace(traceOf(stages, { outcome, answerId: 'revise' })).answerId).toBe(
    'draft',
  );
});

test('a scope narrows by time, model and strategy, and keeps both arms of a blind test', () => {
  const all = { from: null, to: null, model: null, strategy: null };
  expect(within(MIXED, { ...all, from: 2, to: 4 }).map(({ id }) => id)).toEqual(['r2', 'r3']);
  expect(within(MIXED, { ...all, model: 'other/model' })).toHaveLength(1);
  const turns = repliesOf([...chat.ratedBlind('plain', 1, 0), { settings: { threshold: 0 } }]);
  expect(within(turns, { ...all, strategy: 'thorough' })).toEqual([turns[1]]);
  expect(blindTurnsWithin(turns, { ...all, strategy: 'auto' })).toEqual([turns[0]]);
  expect(blindTurnsWithin(turns, { ...all, strategy: 'none' })).toEqual([]);
});

test('thumbs are grouped by day, and over a longer time by weeks that start on Monday', () => {
  const monday = new Date(2026, 2, 2).getTime();
  const grouped = (...days: number[]) => {
    const turns = days.map((day) => ({
      createdAt: daysAfter(monday, day) + 5,
      thumbs: { draft: 'up' },
    }));
    const { unit, points } = thumbsOverTime(repliesOf(turns));
    return [unit, ...points.map(({ start, among }) => [new Date(start).getDate(), among.length])];
  };
  expect(grouped(0, 0, 6)).toEqual(['day', [2, 2], [8, 1]]);
  expect(grouped(0, 6, 7, 29)).toEqual(['week', [2, 2], [9, 1], [30, 1]]);
});

test("thinking is the draft's time with Think on, and extra time under a strategy that thinks", () => {
  const stages = [
    stageOf('think', ['a'], { latencyMs: 90 }),
    stageOf('draft', ['b'], { latencyMs: 10 }),
  ];
  const timesOf = (think) => {
    const facts = chat.factsOfTrace({ ...traceOf(stages), think });
    const { draftMs, extraMs } = replyOf(facts, { chosenId: null, thumbs: new Map() });
    return [draftMs, extraMs];
  };
  expect(timesOf({ mode: 'on', maxTokens: 9 })).toEqual([100, 0]);
  expect(timesOf(undefined)).toEqual([10, 90]);
});
