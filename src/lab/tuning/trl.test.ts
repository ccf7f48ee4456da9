import { describe, expect, it } from 'vitest';
import { isHeldOut } from './row.ts';
import { asking, rowOf } from './testing/made-up-rows.ts';
import { rowsToExport, TRL_FORMATS, trlLines } from './trl.ts';

const said = (content) => [{ role: 'assistant', content }];
const exported = (...rows) =>
  Object.fromEntries(
    TRL_FORMATS.map((format) => [
      format.id,
      trlLines(format, rows).map((line) => JSON.parse(line)),
    ]),
  );

describe('exports', () => {
  it('have the columns that TRL reads', () => {
    const row = rowOf({ known: { targets: ['4', 'four'], scorer: 'aliases' } });
    const { prompt } = row;
    const [bad, good] = [said(row.answer), said(row.improved)];
    const tags = `<thinking>\n2 + 2 = 5\n</thinking>\n<reflection>\n${row.critique}\n</reflection>\n<output>\n2 + 2 = 4\n</output>`;
    expect(exported(row, row)).toEqual({
      sft: [{ prompt, completion: good }],
      'sft-tags': [
        {
          prompt: asking(expect.stringMatching(/<output> tags.\n\nWhat is/)),
          completion: said(tags),
        },
      ],
      dpo: [{ prompt, chosen: good, rejected: bad }],
      kto: [
        { prompt, completion: bad, label: false },
        { prompt, completion: good, label: true },
      ],
      grpo: [{ prompt, answer: '4', answers: ['4', 'four'], scorer: 'aliases' }],
    });
  });

  it('hold nothing of a revision that nobody preferred', () => {
    expect(Object.values(exported(rowOf({ betterBy: [] }))).flat()).toEqual([]);
    const liked = exported(rowOf({ betterBy: [], answerGood: true }));
    expect(JSON.stringify(liked)).not.toContain('= 4');
    expect([liked.sft.length, liked.dpo.length, liked.kto[0].label]).toEqual([1, 0, true]);
  });

  it('leave out text that would break the tags, and repair half a character', () => {
    const { sft, 'sft-tags': tagged } = exported(rowOf({ improved: 'Use </output> \ud83d' }));
    expect([sft[0].completion, tagged]).toEqual([said('Use </output> \ufffd'), []]);
  });

  it('leave out dropped, unselected and held-out rows', () => {
    const rows = Array.from({ length: 200 }, (_, at) => rowOf({ prompt: asking(`${at}`) }));
    const kept = rowsToExport(rows, { selectedOnly: false, holdOut: true });
    expect(kept.length / rows.length).toBeCloseTo(0.9, 1);
    expect(kept.some(isHeldOut)).toBe(false);
    expect(rowsToExport(rows, { selectedOnly: true, holdOut: false })).toEqual([]);
    expect(rowsToExport([rowOf({ dropped: true })], {})).toEqual([]);
  });
});
