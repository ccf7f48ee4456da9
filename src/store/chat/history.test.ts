import { expect, test } from 'vitest';
import { stageOf, traceOf } from '../testing/made-up.ts';
import { historyOf, leftOutBefore, standingText } from './history.ts';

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

test('the cut is that of the last reply with an answer, for the same context window', () => {
  const cut = (content, messages) => ({
    ...assistant(content),
    leftOut: { messages, contextLength: 99 },
  });
  const turns = [user('A'), cut('B', 2), user('C'), cut('', 4), user('D')];
  expect([leftOutBefore(turns, 99), leftOutBefore(turns, 200)]).toEqual([2, 0]);
});
