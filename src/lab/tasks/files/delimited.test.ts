import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { readDelimited } from './delimited.ts';
import { file, read } from './testing/reading.ts';

const csv = (text, chosen) => read(file('quiz.csv', text), chosen);

describe('ordinary variations of a CSV file', () => {
  it.each([
    ['plain', 'question,answer\n"Half of 5, please?",2.5\nTwice 600?,1200\n'],
    ['tabs', 'question\tanswer\nHalf of 5, please?\t2.5\nTwice 600?\t1200'],
    ['bars', 'question|answer\nHalf of 5, please?|2.5\nTwice 600?|1200'],
    ['decimal commas', 'question;answer\nHalf of 5, please?;2,50\nTwice 600?;1.200'],
    ['grouping', 'question,answer\n"Half of 5, please?",2.5\nTwice 600?,"1,200"'],
    ['exponents', 'question,answer\n"Half of 5, please?",2.5E+00\nTwice 600?,1.2e3'],
    ['Windows', '\uFEFFQUESTION,Answer\r\n"Half of 5, please?",2.5\r\nTwice 600?,1200\r\n'],
    ['a sep= line', 'sep=^\nquestion^answer\nHalf of 5, please?^2.5\nTwice 600?^1200'],
    ['a title', 'Quiz, week 1\n\nquestion;answer\nHalf of 5, please?;2.5\nTwice 600?;1200'],
    ['empty rows', '\n,\nquestion,answer\n\n"Half of 5, please?",2.5\n,\nTwice 600?,1200\n \n'],
    ['padding', ' answer , question \n 2.5 , "Half of 5, please?" \n 1200, Twice 600?'],
    ['spare columns', ',question,answer,\n0,"Half of 5, please?",2.5,\n1,Twice 600?,1200,,'],
    ['joined files', 'q,a\n"Half of 5, please?",2.5\nq,a\nTwice 600?,1200'],
  ])('%s', async (_, text) => {
    expect(await csv(text)).toMatchObject({
      scorer: 'number',
      problems: [],
      pairs: [
        ['Half of 5, please?', '2.5'],
        ['Twice 600?', '1200'],
      ],
    });
  });

  it('gives back any cells that were written, with the lines that they start on', () => {
    const piece = fc.constantFrom('a', 'é', ',', ';', '\t', '"', '\n', ' ');
    const cell = fc.array(piece, { maxLength: 6 }).map((pieces) => `x${pieces.join('')}y`);
    const rows = fc.array(fc.tuple(cell, cell), { minLength: 1 });
    const property = fc.property(rows, fc.constantFrom(',', ';', '\t'), (data, delimiter) => {
      // A field with both a tab and a line break may be reported as merged rows.
      fc.pre(delimiter !== '\t' || !data.some((row) => /\t.*\n|\n.*\t/s.test(row.join(''))));
      const text = Papa.unparse({ fields: ['question', 'answer'], data }, { delimiter });
      const table = readDelimited({ name: 'any.csv', text: text.replaceAll('\r\n', '\n') });
      expect(table.rows.map(({ cells }) => [...cells.values()])).toEqual(data);
      const breaksInLast = data.at(-1).join('').split('\n').length - 1;
      expect(table.rows.at(-1).line).toBe(text.split('\n').length - breaksInLast);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('keeps the quotation marks of a tab-separated file that never quotes', async () => {
    const { pairs } = await read(file('a.tsv', 'q\ta\n"Hi" is a word?\tyes\n"Open\tno'));
    expect(pairs).toEqual([
      ['"Hi" is a word?', 'yes'],
      ['"Open', 'no'],
    ]);
  });

  it('reads a cell with millions of quotation marks', () => {
    const { rows } = readDelimited({ name: 'a.csv', text: `q,a\n"${'a "" '.repeat(4e6)}",1` });
    expect(rows[0].cells.get('a')).toBe('1');
  });

  it('reads lists as JSON and pandas write them into a cell', async () => {
    const { targets } = await csv(`q,a\nA?,"[""x"", ""y""]"\nB?,"['u', ""v's""]"\nC?,"[1, 2]"`);
    expect(targets).toEqual([['x', 'y'], ['u', "v's"], '[1, 2]']);
  });
});

describe('bad rows', () => {
  it('are each reported with their line', async () => {
    const text =
      'question,answer\n"Two\nlines?",1\nNo answer?,\n\nOne, two?,3\n,4\nGood?,5\n"Open,6\nx,7\n';
    const { targets, badLines, problems } = await csv(text);
    expect(targets).toEqual(['1', '5']);
    expect(badLines).toEqual([4, 6, 7, 9]);
    expect(problems[1].message).toMatch(/3 fields, and the header has 2/);
    expect(problems[3].where).toBe('line 9 to line 10');
  });

  it('include those that spill under the padding of a header', async () => {
    const { targets, problems } = await csv('question,answer,,\nSum?,4,,\nCost?,1,200,');
    expect(targets).toEqual(['4']);
    expect(problems).toMatchObject([{ line: 3, message: expect.stringContaining('3 fields') }]);
  });

  it.each(['"To be\tHamlet\nHow long is 12"\ta foot', 'Play?\t"Hamlet\nSum?\t4\nA foot?\t12"'])(
    'include tab-separated rows that stray quotation marks join: %j',
    async (rows) => {
      const { targets, problems } = await csv(`q\ta\n${rows}\nGood?\tyes`);
      expect(targets).toEqual(['yes']);
      expect(problems).toMatchObject([{ where: expect.stringMatching(/^line 2 to line [34]$/) }]);
    },
  );

  it('do not include indented code in a tab-separated file', async () => {
    expect((await csv('q\ta\nLoop?\t"while x:\n\tpass"')).targets).toEqual(['while x:\n\tpass']);
  });

  it('include the errors of a spreadsheet, which do not sway the scorer', async () => {
    const result = await csv('q,a\nA?,2\nB?,#DIV/0!\nC?,#N/A\nD?,########\n#REF!,3');
    expect(result).toMatchObject({ scorer: 'number', targets: ['2'], badLines: [3, 4, 5, 6] });
    expect(result.problems[0].message).toContain('spreadsheet error "#DIV/0!"');
    expect((await csv(`q,a\nNot found?,['#N/A']`)).targets).toEqual(['#N/A']);
  });

  it('are never the first question, taken for a title', async () => {
    const chosen = { input: ['Rätsel'], target: 'Lösung' };
    expect((await csv('Rätsel,Lösung\nA?,\nB?,2\nC?,3', chosen)).badLines).toEqual([2]);
  });
});

describe('an ambiguous file', () => {
  it('does not guess at 1,234 where either mark is usual', async () => {
    const text = 'question;answer\nA?;1,234\nB?;7';
    expect((await csv(text)).problems).toMatchObject([
      { line: 2, message: expect.stringContaining('could be 1234 or 1.234') },
    ]);
    expect((await csv(text, { decimal: 'comma' })).targets).toEqual(['1.234', '7']);
  });

  it('names its columns where none is known, or one is there twice', async () => {
    await expect(csv('x,y\n1,2')).rejects.toThrow(/holds the questions. Choose from "x", "y"/);
    await expect(csv('question,answer,answer\nA?,1,2')).rejects.toThrow('"answer (column 3)"');
  });

  it('can be read with no header', async () => {
    const text = 'One and one?,2\nTwo and two?,4';
    await expect(csv(text)).rejects.toThrow('--no-header');
    const { targets } = await csv(text, { header: false, input: ['1'], target: '2' });
    expect(targets).toEqual(['2', '4']);
  });
});
