import { expect, test } from 'vitest';
import {
  attemptsOf,
  draftOf,
  nameOf,
  proposedRevisionOf,
  snapshot,
  versionBefore,
} from './stages.ts';
import { stageOf, tokensOf, traceOf } from './testing/made-up.ts';

const stages = [
  stageOf('draft', ['a']),
  stageOf('critique', ['b']),
  stageOf('revise', ['c']),
  stageOf('revise', [' '], { id: 'empty' }),
];

test('stages are numbered only where there are several of a kind', () => {
  const names = stages.map((stage) => nameOf(stage, traceOf(stages)));
  expect(names).toEqual(['Draft', 'Critique', 'Revision 1', 'Revision 2']);
});

test('only a revision has a version before it', () => {
  const before = stages.map((stage) => versionBefore(stage, traceOf(stages))?.id);
  expect(before).toEqual([undefined, undefined, 'draft', 'revise']);
});

test('an empty revision is shown while it runs, and never offered', () => {
  expect(proposedRevisionOf(traceOf(stages, { outcome: null }))?.id).toBe('empty');
  expect(
    proposedRevisionOf(traceOf(stages, { outcome: { kind: 'offered', reason: '' } }))?.id,
  ).toBe('revise');
  expect(
    proposedRevisionOf(traceOf(stages, { outcome: { kind: 'revised', reason: '' } })),
  ).toBeUndefined();
});

test('a repaired attempt keeps its number, and stands in for the attempt', () => {
  const sample = (id: string, parentId: string) => stageOf('sample', [id], { id, parentId });
  const trace = traceOf([
    stageOf('think', ['Hmm']),
    stageOf('draft', ['a']),
    sample('first', 'draft'),
    sample('second', 'draft'),
    stageOf('check', [], { parentId: 'first' }),
    sample('mended', 'check'),
    sample('mended again', 'mended'),
  ]);
  expect(draftOf(trace)?.id).toBe('draft');
  expect(attemptsOf(trace).map((stage) => [stage.id, nameOf(stage, trace)])).toEqual([
    ['mended again', 'Attempt 1, repaired'],
    ['second', 'Attempt 2'],
  ]);
});

test('a snapshot holds still, and the next renews only the stage that was running', () => {
  const live = traceOf([
    stageOf('draft', ['Done']),
    stageOf('revise', ['Going'], { endReason: null }),
  ]);
  const first = snapshot(live, null);
  live.stages[1].tokens.push(...tokensOf([' on']));
  const second = snapshot(live, first);
  expect([first, second].map(({ stages }) => stages[1].tokens.length)).toEqual([1, 2]);
  expect(second.stages[0]).toBe(first.stages[0]);
});

test.each([{ value: 0.5 }, { stage: 'think' }])(
  'an ended stage that gains %o is renewed',
  (change) => {
    const live = traceOf([stageOf('draft', ['Done'])]);
    const first = snapshot(live, null);
    Object.assign(live.stages[0], change);
    expect(snapshot(live, first).stages[0]).toMatchObject(change);
    expect(first.stages[0]).not.toMatchObject(change);
  },
);
