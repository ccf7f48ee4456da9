import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { describeWithData } from '../testing/public-data.ts';
import { referencesFor } from './published.ts';

const SETS = [
  ['maths', 'gsm8k_adv'],
  ['maths', 'gsm8k-platinum_adv'],
  ['code-output', 'cruxeval_o_adv'],
  ['code-input', 'cruxeval_i_adv'],
  ['trivia', 'triviaqa_adv'],
  ['logic', 'bbh_adv'],
];
const COLUMN = {
  accuracy: /^(?:exact_match|pass@1),/,
  explicitRate: /^reflection$/,
  explicitAccuracy: /^accurate_expl_reflection$/,
  implicitAccuracy: /^accurate_impl_reflection$/,
};
const file = (name) => ({ kind: 'file', name });

describe('referencesFor', () => {
  it.each([
    [{ kind: 'task', task: 'word-problems' }, 'situational', /on gsm8k_adv: other items/],
    [file('mine.jsonl'), 'situational', /on all of gsm8k_adv, not on this probe's file/],
    [file('EssentialAI/GSM8K_platinum_adv'), 'situational', /gsm8k-platinum_adv, the set that/],
    [file('EssentialAI/gsm8k_adv'), 'self', /own wrong answers .* other items/],
  ])('says whose items they are, for %j in %s reflection', (source, reflection, caption) => {
    expect(referencesFor({ protocol: 'maths', reflection, source }).caption).toMatch(caption);
  });
});

describeWithData("the paper's result tables", (path) => {
  const read = (name) => {
    const table = path(`essential-reflection/experiment_results_${name}_250328_final_public.csv`);
    return Papa.parse(readFileSync(table, 'utf8'), { header: true, skipEmptyLines: true }).data;
  };
  const tables = {
    situational: [...read('qwen'), ...read('situational_reflection')],
    self: read('self_reflection'),
  };

  it.each(SETS)('hold every figure that is cited for %s on %s', (protocol, set) => {
    for (const [reflection, table] of Object.entries(tables)) {
      const { points } = referencesFor({ protocol, reflection, source: file(set) });
      expect(points).toHaveLength(reflection === 'self' ? 11 : 17);
      const ofSet = table.filter((row) => (row.Task_family ?? row.Task) === set);
      for (const { model, percent, logCompute, shares } of points) {
        const name = percent ? `${model}-${percent}pct` : model;
        const rows = ofSet.filter((row) => row.Checkpoint.replace(/-\d{4}-/, '-') === name);
        // Their column is the natural logarithm, in units of 1e21 operations.
        expect((logCompute - 21) * Math.LN10).toBeCloseTo(Number(rows[0].Flops), 9);
        for (const [metric, column] of Object.entries(COLUMN)) {
          const row = rows.find(({ Metric }) => column.test(Metric));
          if (row) expect(Math.abs(shares[metric] - row.Average)).toBeLessThan(0.000501);
          else expect(shares[metric]).toBeUndefined();
        }
      }
    }
  });
});
