import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fingerprint, isHeldOut } from './row.ts';
import { asking, rowOf } from './testing/made-up-rows.ts';
import { instructionsIn, readInstructionTable } from './instructions.ts';
import { readRows, writeRows } from './rows-file.ts';
import { rowsToExport, TRL_FORMATS, trlLines } from './trl.ts';

const file = (name, text) => ({ name, bytes: new TextEncoder().encode(text) });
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

describe('a file of instructions', () => {
  const read = async (name, text, choices = {}) =>
    instructionsIn(await readInstructionTable(file(name, text)), choices, null);
  const BOTH = ['Name a fish, then a bird.', 'Say "hi", twice.'];

  it.each([
    ['a.txt', `\ufeff${BOTH[0]}\r\n\r\n${BOTH[1]}\r\n${BOTH[0]}`],
    ['a.txt', `\`\`\`text\n1. ${BOTH[0]}\n2) ${BOTH[1]}\n\`\`\`\n`],
    ['a.md', `# Animals\n\n- ${BOTH[0]}\n\n---\n## Manners\n* ${BOTH[1]}`],
    ['a.csv', `\`\`\`csv\nprompt;topic\n${BOTH[0]};x\n"Say ""hi"", twice.";y\n\`\`\``],
    ['a.csv', `Instruction\n"${BOTH[0]}"\n"Say ""hi"", twice."\n`],
    ['a.csv', `My list\n\nPROMPTS\n${BOTH.join('\n')}`],
    ['a.csv', `No;Instructions\n1;${BOTH[0]}\n2;"Say ""hi"", twice."`],
    ['a.jsonl', BOTH.map((text) => JSON.stringify({ messages: asking(text) })).join('\n')],
    ['a.json', JSON.stringify(BOTH.map((prompt) => ({ prompt })))],
  ])('needs no answers: %s %#', async (name, text) => {
    const { instructions, problems } = await read(name, text);
    expect([instructions.map(({ prompt }) => prompt), problems]).toEqual([BOTH.map(asking), []]);
  });

  it('keeps a number that begins only some of its lines', async () => {
    const { instructions } = await read('a.txt', '1066. What happened?\nSing.');
    expect(instructions[0].prompt).toEqual(asking('1066. What happened?'));
  });

  it('may have right answers for some rows, and names a row with no instruction', async () => {
    const { instructions, problems } = await read(
      'a.csv',
      'question,answer\n2+2?,4\nSing.,\n,5\n3+3?,6',
    );
    expect(instructions.map(({ known }) => known?.item.target)).toEqual(['4', '6', undefined]);
    expect(problems).toEqual([expect.stringContaining('line 4')]);
  });

  it("takes Alpaca's outputs as answers to improve on, unless told otherwise", async () => {
    const text = JSON.stringify([
      { instruction: 'Shorten this.', input: 'Very big', output: 'Big' },
    ]);
    const [first] = (await read('a.json', text)).instructions;
    expect(first).toMatchObject({ prompt: asking('Shorten this.\n\nVery big'), draft: 'Big' });
    const [marked] = (await read('a.json', text, { answers: 'targets' })).instructions;
    expect([marked.draft, marked.known.item.target]).toEqual([undefined, 'Big']);
  });

  it('says what to do where it has no instructions, or no header', async () => {
    await expect(read('a.txt', '\n')).rejects.toThrow('Write one on each line');
    await expect(read('a.csv', 'Name a fish.\nSing.')).rejects.toThrow(
      'save plain lines as a .txt',
    );
  });
});
