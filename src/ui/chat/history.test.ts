import { expect, test } from 'vitest';
import { stageOf, traceOf } from '../../store/testing/fixtures.ts';
import { historyOf, standingText } from './history.ts';

const user = (content: string) => ({ role: 'user', content }) as const;
const assistant = (content: string) => ({ role: 'assistant', content }) as const;

test("the person's choice of version wins over the strategy's", () => {
  const trace = traceOf('t', [stageOf('s1', 'Draft'), stageOf('s2', 'Revision')]);
  expect([standingText(trace, null), standingText(trace, 's2')]).toEqual(['Draft', 'Revision']);
});

test('a system prompt comes first, unless it is blank', () => {
  expect(historyOf(' \n', [user('Q')])).toEqual([user('Q')]);
  expect(historyOf('Be brief.', [user('Q')])[0]).toEqual({ role: 'system', content: 'Be brief.' });
});

test('sides alternate: unanswered messages are joined, and a failed exchange is left out', () => {
  const turns = [user('A'), user('B'), assistant('C'), user('Too long'), assistant(''), user('D')];
  expect(historyOf('', turns)).toEqual([user('A\n\nB'), assistant('C'), user('D')]);
});
