import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { describeWithData } from '../../lab/testing/public-data.ts';
import { runChecks } from './index.ts';

it('marks only ranges that lie within the answer, whatever it holds', async () => {
  const pieces = [
    '1',
    '25',
    '0.5',
    ' + ',
    '/',
    '^',
    ' = ',
    '(',
    ')',
    '%',
    ' of ',
    ' is ',
    '$',
    '-',
  ];
  const marks = [
    '\n',
    '```json\n',
    '\n```',
    '{',
    '\\frac{1}{2}',
    '<<',
    '>>',
    ' R 2',
    '#### ',
    '🙂',
  ];
  const texts = fc.array(fc.constantFrom(...pieces, ...marks), { maxLength: 30, size: 'max' });
  const property = fc.asyncProperty(texts, async (parts) => {
    const answer = parts.join('');
    for (const { start, end } of await runChecks({ question: '', answer })) {
      expect(0 <= start && start <= end && end <= answer.length).toBe(true);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

describeWithData('GSM8K', (path) => {
  it('raises an alarm on under 0.5% of the gold solutions', { timeout: 60_000 }, async () => {
    const lines = readFileSync(path('gsm8k/test.jsonl'), 'utf8').trim().split('\n');
    const found = await Promise.all(lines.map((line) => runChecks(JSON.parse(line))));
    expect(found.filter(({ length }) => length).length / lines.length).toBeLessThan(0.005);
  });
});
