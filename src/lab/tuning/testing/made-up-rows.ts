import type { Message } from '../../../engine/model.ts';
import { fingerprint, type Row } from '../row.ts';

export const asking = (content: string): Message[] => [{ role: 'user', content }];

export function rowOf(fields: Partial<Row> = {}): Row {
  const row: Omit<Row, 'id'> = {
    origin: { kind: 'chat' },
    prompt: asking('What is 2 + 2?'),
    answer: '2 + 2 = 5',
    critique: '2 + 2 is 4, not 5.',
    improved: '2 + 2 = 4',
    betterBy: ['check'],
    answerGood: null,
    improvedGood: null,
    ...fields,
  };
  return { id: fingerprint(row), ...row };
}
