import { expect, test } from 'vitest';
import { stageOf, tokensOf, traceOf } from '../../store/testing/made-up.ts';
import { snapshot } from './snapshot.ts';

test('a snapshot holds still, and the next renews only the stage that was running', () => {
  const live = traceOf('t', [stageOf('s1', 'Done'), stageOf('s2', 'Going', { endReason: null })]);
  const first = snapshot(live, null);
  live.stages[1].tokens.push(...tokensOf(' on'));
  const second = snapshot(live, first);
  expect([first, second].map(({ stages }) => stages[1].tokens.length)).toEqual([1, 2]);
  expect(second.stages[0]).toBe(first.stages[0]);
});

test.each([{ value: 0.5 }, { stage: 'think' }])(
  'an ended stage that gains %o is renewed',
  (change) => {
    const live = traceOf('t', [stageOf('s1', 'Done')]);
    const first = snapshot(live, null);
    Object.assign(live.stages[0], change);
    expect(snapshot(live, first).stages[0]).toMatchObject(change);
    expect(first.stages[0]).not.toMatchObject(change);
  },
);
