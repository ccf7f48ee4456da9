import { expect, test } from 'vitest';
import type { OutcomeKind } from '../../reflection/trace.ts';
import { stageOf, traceOf } from '../testing/made-up.ts';
import { historyOf, leftOutBefore, reasonToHold, chosenText } from './history.ts';

const user = (content: string) => ({ role: 'user', content }) as const;
const assistant = (content: string) => ({ role: 'assistant', content }) as const;

test("the person's choice of version wins over the strategy's", () => {
  const trace = traceOf('t', [stageOf('s1', 'Draft'), stageOf('s2', 'Revision')]);
  expect([chosenText(trace, null), chosenText(trace, 's2')]).toEqual(['Draft', 'Revision']);
});

test('a system prompt comes first, unless it is blank', () => {
  expect(historyOf(' \n', [user('Q')])).toEqual([user('Q')]);
  expect(historyOf('Be brief.', [user('Q')])[0]).toEqual({ role: 'system', content: 'Be brief.' });
});

test('sides alternate: unanswered messages are joined, and a failed exchange is left out', () => {
  const turns = [user('A'), user('B'), assistant('C'), user('Too long'), assistant(''), user('D')];
  expect(historyOf('', turns)).toEqual([user('A\n\nB'), assistant('C'), user('D')]);
});

test('the cut is that of the last reply with an answer, for the same context window', () => {
  const cut = (content, messages) => ({
    ...assistant(content),
    leftOut: { messages, contextLength: 99 },
  });
  const turns = [user('A'), cut('B', 2), user('C'), cut('', 4), user('D')];
  expect([leftOutBefore(turns, 99), leftOutBefore(turns, 200)]).toEqual([2, 0]);
});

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
