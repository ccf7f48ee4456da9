import { expect, test } from 'vitest';
import { nameOf, rivalOf, versionBefore } from './stages.ts';
import { stageOf, traceOf } from '../../reflection/testing/made-up.ts';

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
