import { expect, test } from 'vitest';
import { attemptsOf, draftOf, nameOf, rivalOf, versionBefore } from './stages.ts';
import { stageOf, traceOf } from './testing/made-up.ts';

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
  expect(rivalOf(traceOf(stages, { outcome: null }))?.id).toBe('empty');
  expect(rivalOf(traceOf(stages, { outcome: { kind: 'offered', reason: '' } }))?.id).toBe('revise');
  expect(rivalOf(traceOf(stages, { outcome: { kind: 'revised', reason: '' } }))).toBeUndefined();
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
