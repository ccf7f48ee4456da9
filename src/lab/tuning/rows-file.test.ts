import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fingerprint } from './row.ts';
import { readRows, writeRows } from './rows-file.ts';
import { rowOf } from './testing/made-up-rows.ts';

const file = (name, text) => ({ name, bytes: new TextEncoder().encode(text) });

describe('a saved data set', () => {
  it('reads back as it was written', async () => {
    const text = fc.string({ unit: 'binary' });
    const property = fc.asyncProperty(text, text, async (answer, critique) => {
      const rows = [rowOf({ answer, critique })];
      expect(await readRows(file('rows.jsonl', `\ufeff${writeRows(rows)}\r\n`))).toEqual(rows);
    });
    await fc.assert(property, { seed: 1 });
  });

  it('loses the scores of a row that was edited in the file', async () => {
    const scores = {
      model: 'm',
      weights: 'w',
      of: fingerprint(rowOf()),
      answer: null,
      improved: null,
    };
    const text = writeRows([rowOf({ scores })]);
    const scoresIn = async (saved) => (await readRows(file('rows.jsonl', saved)))[0].scores;
    expect([await scoresIn(text), await scoresIn(text.replace('= 4', '= four'))]).toEqual([
      scores,
      undefined,
    ]);
  });

  it('names the line that is wrong', async () => {
    const good = writeRows([rowOf()]);
    const after = (line) => readRows(file('rows.jsonl', good + line));
    await expect(after('{"id"')).rejects.toThrow('line 2, is not a JSON object');
    await expect(after(good.replace('check', 'critic'))).rejects.toThrow(
      'line 2, has a wrong or missing value at betterBy',
    );
    await expect(after(good)).rejects.toThrow('line 2, repeats');
  });
});
