import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findScorer } from '../scorers/index.ts';
import { plainNumber } from './answers.ts';
import { file, jsonLines, read } from './testing/reading.ts';

const first = async (rows, chosen) => (await read(jsonLines(...rows), chosen)).listed[0];
const answering = (...answers) =>
  jsonLines(...answers.map((answer) => ({ question: 'Q?', answer })));

describe('guessing the scorer', () => {
  it.each([
    ['number', ['2 + 2 = 4\n#### 4', '$1,200.50', '3/4', '25%']],
    ['symbolic', ['7', '\\frac{1}{2}', '12']],
    ['symbolic', ['x > 2', '5x', 'x = 3']],
    ['symbolic', ['5x', '2ab', '7']],
    ['symbolic', ['n + 1']],
    ['number', ['12 km', '5 apples', '3.5kg', '9 m²', '4 cm^2', '60 km/h', '20 °C', '7']],
    ['aliases', ['4 July', '12 Angry Men', '44 BC']],
    ['mixed', ['5 pm', '6 am']],
    ['mixed', [...Array(3000).keys(), 'n/a', 7]],
    ['mixed', ['42', '2.5', '3:30']],
    ['mixed', ['TRUE', 'FALSE', 'TRUE', 'Oslo']],
    ['mixed', [...Array(20).fill('TRUE'), ...Array(20).fill('FALSE'), 'Oslo', 'Bern']],
    [
      'mixed',
      ['It is the force that pulls things down', 'It is what plants make from light', '42'],
    ],
    ['mixed', ['x^2', 'Oslo', '7']],
    ['label', ['yes', 'no', 'maybe']],
    ['aliases', ['1st', '1990s', 'O+', 'n/a']],
    ['mixed', ['Oslo', 'Bern', 'F = ma']],
    ['sql', ['SELECT a FROM t']],
    ['label', ['Yes', 'No']],
    ['aliases', [['Oslo', 'Christiania'], ['Bern']]],
    ['aliases', ['Oslo', 'With a key']],
    ['constraints', [[{ kind: 'count', of: 'words', most: 20 }]]],
    ['exact', ['] )', '>']],
  ])('takes %s for %j', async (scorer, answers) => {
    expect((await read(answering(...answers))).scorer).toBe(scorer);
  });
});

describe('a file of several kinds', () => {
  it('marks each row by its own', async () => {
    const rows = [
      ['42', 'It is 42.0', '42.5'],
      ['3', 'It is 3.', '3/4'],
      ['"1,250"', '1250 m', '1.25'],
      ['undefined', 'It is undefined.', '0'],
      ['3:30', 'At 3:30 pm.', '30'],
      ['TRUE', 'Yes, it is.', 'No.'],
      ['Oslo', 'In Oslo.', 'Bern'],
    ];
    const text = ['question,answer', ...rows.map(([key]) => `Q?,${key}`)].join('\n');
    const { listed, scorer, notices } = await read(file('a.csv', text));
    expect([listed.length, notices]).toEqual([rows.length, []]);
    for (const [at, [, right, wrong]] of rows.entries()) {
      const mark = async (reply) => (await findScorer(scorer).score(reply, listed[at])).correct;
      expect([await mark(right), await mark(wrong)], right).toEqual([true, false]);
    }
  });

  it('keeps the options of the rows that have some, and gives the others none', async () => {
    const text = 'question,A,B,answer\nSwims?,hen,eel,B\nFlies?,owl,eel,A\nLegs?,,,8';
    const { listed, scorer } = await read(file('a.csv', text));
    expect([scorer, listed[0].choices, listed[2].choices]).toEqual([
      'mixed',
      ['hen', 'eel'],
      undefined,
    ]);
  });
});

describe('what a spreadsheet did to a row', () => {
  const reading = (row) => read(file('a.csv', `question,answer\nWhat is 6 x 7?,42\n${row}`));

  it.each([
    'Total,1294.75',
    'GRAND TOTAL:,"1,294"',
    'Total marks,40',
    'Average,12.5',
    'Summe,7',
    'Median,4',
    'What is 1/4 + 1/4?,1月2日',
    'What is 1/4 + 1/4 as a fraction?,02-Jan',
    'What is 1/2 + 1/4?,04-Mar',
    'When a die is rolled what is the chance of a six?,Jan-06',
    'Was ist 1/2 + 1/4?,03. Apr',
    'What is 1/2 + 1/4?,3/4/2025',
    'Simplify six eighths.,2025-03-04',
    'What is the ratio of 6 to 8?,03:04',
    'What is 2^40?,1.09951E+12',
    'What is 15!?,1.3077E+12',
  ])('leaves out %j, and names its line', async (row) => {
    const { targets, notices, problems } = await reading(row);
    expect([targets, problems]).toEqual([['42'], []]);
    expect(notices).toEqual([expect.stringMatching(/^a\.csv, line 3: This row is left out/)]);
  });

  it.each([
    'Christmas?,25-Dec',
    'Atoms in a mole?,6.02E+23',
    'When did it open?,45322',
    'When did it open?,03/04/2024',
  ])('keeps %j, and names its line', async (row) => {
    const { listed, notices } = await reading(row);
    expect([listed.length, notices]).toEqual([2, [expect.stringContaining('line 3: Check this')]]);
  });

  it.each([
    'Total of 3 and 4?,7',
    'Sum?,4',
    'When is Christmas?,25-Dec',
    'What comes 3 days after 30 Dec?,02-Jan',
    'The Moon landing,20/07/1969',
    'Write 1234560000000 in standard form.,1.23456E+12',
    'What is 3 x 1000?,3E+03',
  ])('says nothing of %j', async (row) => {
    const { listed, notices } = await reading(row);
    expect([listed.length, notices]).toEqual([2, []]);
  });
});

describe('columns', () => {
  it('prefer the short answer to the worked solution, and join a body to its question', async () => {
    const row = {
      ID: 'p1',
      Body: 'Jo has 2 figs',
      Question: 'how many?',
      solution: 'x',
      Answer: 2,
    };
    expect(await first([row])).toEqual({ id: 'p1', input: 'Jo has 2 figs how many?', target: '2' });
  });

  it.each([
    'Question #,Question,Answer\n1,Sum?,4',
    'Question No,Question,Answer\n1,Sum?,4',
    'Question,Text,Answer\n1,Sum?,4',
    'Q#,Text,Answer\n1,Sum?,4',
    'Question,Answer?,Answer\nSum?,yes,4',
    'Question,Solution,Class\nSum?,4,7B',
    'Question,Reference,Solution\nSum?,p. 12,4',
    'Q,A,Class\nSum?,4,7B',
  ])('are told from their lookalikes in %j', async (text) => {
    expect((await read(file('a.csv', text))).pairs).toEqual([['Sum?', '4']]);
  });

  it('put an instruction before its input, which may be empty', async () => {
    const rows = ['b a', ''].map((input) => ({ instruction: 'Sort.', input, output: 'a b' }));
    const { listed } = await read(jsonLines(...rows));
    expect(listed.map(({ input }) => input)).toEqual(['Sort.\n\nb a', 'Sort.']);
  });

  it('can be remapped, in any letter case, and the scorer follows', async () => {
    const rows = jsonLines({ question: 'Q?', answer: 'Oslo', Year: 1905 });
    expect(await read(rows, { target: 'year' })).toMatchObject({
      targets: ['1905'],
      scorer: 'number',
    });
    await expect(read(rows, { target: 'day' })).rejects.toThrow(/no column "day".*"Year"/);
  });

  it('give every item an id of its own', async () => {
    const { listed } = await read(
      jsonLines(...[2, 2, null, 3].map((id) => ({ id, q: 'Q', a: 1 }))),
    );
    expect(new Set(listed.map(({ id }) => id)).size).toBe(4);
  });

  it('are found by their language', async () => {
    const rows = [{ id: 1, translation: { de: 'Ja.', en: 'Yes.', fr: 'Oui.' } }];
    await expect(first(rows)).rejects.toThrow('"translation.fr"');
    expect(await first(rows, { language: 'french' })).toMatchObject({
      input: 'Yes.',
      target: 'Oui.',
    });
    expect(await first([{ German: 'Ja.', English: 'Yes.' }], { language: 'en' })).toMatchObject({
      input: 'Ja.',
      language: 'English',
    });
  });
});

describe('Inspect samples', () => {
  const system = { role: 'system', content: 'Be brief.' };
  const user = { role: 'user', content: [{ type: 'text', text: 'Which swims?' }] };
  const sample = { id: 'a', input: [system, user], choices: ['hen', 'trout'], target: 'B' };

  it('load with their turns and choices, and name the fields that are ignored', async () => {
    const result = await read(jsonLines({ ...sample, sandbox: 'docker', files: { 'a.txt': 'x' } }));
    expect(result.listed).toEqual([{ ...sample, input: 'Which swims?', history: [system] }]);
    expect(result.notices).toEqual(['These Inspect fields are ignored: sandbox, files.']);
  });

  it('are bad rows with no target, a picture, no question last or an answer beyond the choices', async () => {
    const picture = { role: 'user', content: [{ type: 'image', image: 'a.png' }] };
    const changes = [
      { target: '' },
      { input: [picture] },
      { input: [system] },
      { target: 'C' },
      {},
    ];
    const result = await read(jsonLines(...changes.map((change) => ({ ...sample, ...change }))));
    expect(result.badLines).toEqual([1, 2, 3, 4]);
  });
});

describe('labels', () => {
  it('name 0 and 1 as sentiments, say so, and take other names', async () => {
    const rows = jsonLines({ text: 'Fine.', label: 1 }, { text: 'Poor.', label: 0 });
    expect(await read(rows)).toMatchObject({
      targets: ['positive', 'negative'],
      notices: [expect.stringContaining('--labels')],
    });
    expect((await read(rows, { labels: ['ham', 'spam'] })).targets).toEqual(['spam', 'ham']);
  });

  it('are one label however they are spelt', async () => {
    const { listed } = await read(answering('YES', 'Yes', 'No', 'Yes.', 'Yes', 'Ｙｅｓ'));
    expect(listed[0]).toMatchObject({ target: 'Yes', choices: ['No', 'Yes'] });
  });

  it('come from the options that a question lists', async () => {
    const row = { input: 'Pick.\nOptions:\n(A) x\n(B) y\n(C) z', target: '(B)' };
    expect((await first([row])).choices).toEqual(['(A)', '(B)', '(C)']);
  });

  it('come from a column for each option, counted from 1 where the answers show it', async () => {
    const text = 'question,A,B,answer\nSwims?,hen,trout,2\nFlies?,owl,eel,1';
    expect((await read(file('a.csv', text))).targets).toEqual(['trout', 'owl']);
  });
});

describe('numbers', () => {
  it.each([
    ['(7)', '-7'],
    ['7-', '-7'],
    ['−0,50', '-0.5'],
    ['１２', '12'],
    ['1,00,000', '100000'],
    ['(1,2)', '(1,2)'],
    ['1.2.3', '1.2.3'],
  ])('reads %s as %s', (text, plain) => expect(plainNumber(text, null)).toBe(plain));

  it('reads what any of several countries write', () => {
    const marks = { en: 'point', de: 'comma', fr: 'comma', 'de-CH': 'point', 'en-IN': 'point' };
    const style = fc.constantFrom(...Object.entries(marks));
    const property = fc.property(fc.integer(), style, (thousandths, [locale, mark]) => {
      const value = thousandths / 1000;
      expect(plainNumber(value.toLocaleString(locale), mark)).toBe(String(value));
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('mends a decimal comma among other answers, and leaves their text alone', async () => {
    const { targets } = await read(file('a.csv', 'q;a\nA?;2,5\nB?;Oslo, Norway\nC?;007'));
    expect(targets).toEqual(['2.5', 'Oslo, Norway', '007']);
  });

  it('keeps a unit, in a form that the number scorer takes', async () => {
    const { listed, targets, notices } = await read(file('a.csv', 'q;a\nA?;3,5 kg\nB?;1.200 figs'));
    expect([targets, notices]).toEqual([['3.5 kg', '1200 figs'], []]);
    for (const item of listed) expect(await findScorer('number').validateItem(item)).toBeNull();
  });

  it('points out an answer that is no number', async () => {
    const { notices } = await read(answering(1, 'n/a'), { scorer: 'number' });
    expect(notices).toEqual([expect.stringContaining('line 2 is not a plain number')]);
  });
});
