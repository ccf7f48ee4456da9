import { expect, test } from 'vitest';
import type { OutcomeKind } from '../../reflection/trace.ts';
import { stageOf, traceOf } from '../../store/testing/made-up.ts';
import { reasonToHold } from './hold.ts';

const stages = [stageOf('s1', 'Darn.'), stageOf('s2', 'Dear me.', { stage: 'revise' })];
const ended = (kind: OutcomeKind, answerId: string, faultyId: string) =>
  traceOf('t', stages, {
    answerId,
    outcome: { kind, reason: 'It said “Darn”.' },
    findings: [{ stageId: faultyId, check: 'house-rules', message: '“Darn”', start: 0, end: 4 }],
  });

test('a reply passes when no version on show has a fault', () => {
  expect(reasonToHold(ended('repaired', 's2', 's1'))).toBeNull();
  expect(reasonToHold(ended('kept', 's1', 's2'))).toBeNull();
});

test('a fault in the answer or in an offered revision is named, and never quoted', () => {
  for (const trace of [ended('kept', 's1', 's1'), ended('offered', 's1', 's2')]) {
    expect(reasonToHold(trace)).toBe('A fault remains (House rules), so it is held back.');
  }
});

test('a running or stopped reply is held, unless it ended with no text at all', () => {
  expect(reasonToHold(traceOf('t', stages, { outcome: null }))).toContain('once it has been');
  expect(reasonToHold(ended('stopped', 's1', 'none'))).toContain('ended before its checks');
  const outcome = { kind: 'failed', reason: '' } as const;
  expect(reasonToHold(traceOf('t', [stageOf('s1', '')], { outcome }))).toBeNull();
});

test('a verdict for which the context window had no room is no pass', () => {
  const verdict = stageOf('s2', '', { stage: 'judge', parentId: 's1', endReason: 'failed' });
  expect(reasonToHold(traceOf('t', [stages[0], verdict]))).toContain('ended before its checks');
});
