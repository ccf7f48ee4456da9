import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Fault } from '../../../engine/fault.ts';
import { parseJson } from './json.ts';
import { readTable, sortFiles } from './read.ts';
import { LIMITS } from './table.ts';
import { file, fixture, read } from './testing/reading.ts';

const ROWS = [
  { question: 'One?', answer: 1 },
  { question: 'Two?', answer: 2 },
];
const LINES = ROWS.map((row) => JSON.stringify(row)).join('\r\n\r\n');

describe('JSON and JSON Lines', () => {
  it.each([
    ['a.json', JSON.stringify(ROWS, null, 2)],
    ['a.json', `\uFEFF${JSON.stringify({ note: ['x'], examples: ROWS })}`],
    ['a.json', LINES],
    ['a.jsonl', LINES],
    ['a.jsonl', JSON.stringify(ROWS)],
    ['download', LINES],
  ])('reads %s holding %j', async (name, text) => {
    expect(await read(file(name, text))).toMatchObject({ targets: ['1', '2'], problems: [] });
  });

  it('gives each bad row its line', async () => {
    const list = '[\n{"q": "A?", "a": 1},\n7,\n\n{"q": "B?",\n"a": null}\n]';
    expect((await read(file('a.json', list))).badLines).toEqual([3, 5]);
    const lines = '{"q": "A?"\n\n{"q": "B?", "a": 1}\n[]\n{"q": "C?", "a": 2} x';
    expect(await read(file('a.jsonl', lines))).toMatchObject({
      badLines: [1, 4, 5],
      targets: ['1'],
    });
    const { problems } = await read(file('a.json', '[{"q": "A?", "a": 1}, {"q": "B?"}]'));
    expect(problems[0].where).toBe('line 1, item 2');
  });

  it('names the cause where the whole file is in doubt', async () => {
    await expect(read(file('a.json', '[\n{"q": 1}\n{"q": 2}]'))).rejects.toThrow(/line 3.*comma/);
    const splits = JSON.stringify({ train: ROWS, test: ROWS });
    await expect(read(file('a.json', splits))).rejects.toThrow('"train", "test"');
  });

  it('keeps every digit of a long integer, and takes 0 and false as answers', async () => {
    const text = '[{"q":"A","a":12345678901234567891},{"q":"B","a":0},{"q":"C","a":false}]';
    expect((await read(file('a.json', text))).targets).toEqual([
      '12345678901234567891',
      '0',
      'false',
    ]);
  });

  it('parses as JSON.parse does', () => {
    const leaf = fc.oneof(fc.string({ unit: 'binary' }), fc.integer(), fc.constantFrom(null, 0.5));
    const key = fc.oneof(fc.string(), fc.constant('__proto__'));
    const value = fc.array(fc.dictionary(key, fc.oneof(leaf, fc.array(fc.dictionary(key, leaf)))));
    const property = fc.property(value, (data) => {
      const text = JSON.stringify(data);
      expect(JSON.stringify(parseJson('a', text).value)).toBe(text);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });
});

it.each([
  ['a.csv', 'question,answer\nA?,1\nB?,'],
  ['a.json', '[\n{"question": "A?", "answer": 1},\n{"question": "B?"}]'],
  ['a.jsonl', '\n{"question": "A?", "answer": 1}\n{"question": "B?"}'],
])('reads %s inside a code fence, and counts its lines as they stand', async (name, text) => {
  const { pairs, badLines } = await read(file(name, `\`\`\`text\n${text}\n\`\`\`\n`));
  expect([pairs, badLines]).toEqual([[['A?', '1']], [4]]);
});

describe('Parquet', () => {
  it('names classes as its footer does, and reports a row with no class', async () => {
    const { listed, problems } = await read(fixture('reviews.parquet'));
    const choices = ['negative', 'positive'];
    expect(listed).toMatchObject(choices.map((target) => ({ target, choices })));
    expect(problems).toMatchObject([{ where: 'row 3' }]);
  });

  it('reads structures, lists and several row groups', async () => {
    expect((await read(fixture('translation.parquet'))).listed[1]).toMatchObject({
      input: 'See you later!',
      target: 'Bis später!',
      language: 'German',
    });
    expect((await read(fixture('choices.parquet'))).targets).toEqual(['trout', '0']);
  });

  it('refuses a file that was cut short', async () => {
    const { name, bytes } = fixture('reviews.parquet');
    await expect(read({ name, bytes: bytes.subarray(0, 200) })).rejects.toThrow(/not a sound/);
  });
});

describe('parallel text', () => {
  const english = file('news-src.eng.txt', 'Good day.\r\n\r\nYes, "now".\r\nAlone.\r\nEnd.\r\n');
  const french = file('news-ref.fra.txt', 'Bonjour.\n\nOui.\n\nFin.');

  it('pairs lines, and takes the language from the name', async () => {
    const result = await read(sortFiles([french, english]).questions);
    expect(result).toMatchObject({ scorer: 'translation', badLines: [4] });
    expect(result.listed[1]).toMatchObject({
      input: 'Yes, "now".',
      target: 'Oui.',
      language: 'French',
    });
  });

  it('says when the language is unknown, and takes a code for it', async () => {
    const files = [english, { ...french, name: 'ref.txt' }];
    expect((await read(files)).notices.join()).toContain('--language');
    expect((await read(files, { language: 'fr' })).listed[0].language).toBe('French');
  });

  it('refuses files of different lengths', async () => {
    await expect(read([english, file('b.txt', 'Un.')])).rejects.toThrow(/5 lines and b.txt has 1/);
  });
});

describe('refusals', () => {
  const over = LIMITS.rows + 1;
  it.each([
    [/limit is 200 MB/, () => ({ name: 'a.csv', bytes: new Uint8Array(LIMITS.bytes + 1) })],
    [/200,000 rows/, () => file('a.csv', `q,a\n${'x,1\n'.repeat(over)}`)],
    [/200,000 rows/, () => file('a.jsonl', '{}\n'.repeat(over))],
    [/200,000 rows/, () => file('a.json', `[${'{},'.repeat(over)}`)],
    [/200,000 rows/, () => fixture('too-many-rows.parquet')],
    [/2,000 columns/, () => file('a.csv', `q,a${',x'.repeat(2000)}\n1,2`)],
    [/line 1: values nest more than 64/, () => file('a.json', '['.repeat(100_000))],
    [/a.csv holds binary data/, () => file('a.csv', 'q,a\n\0\0\0')],
    [/a.json has no rows/, () => file('a.json', ' \n')],
    [/a.csv has no rows/, () => file('a.csv', 'question,answer\n')],
    [/workbook.*Save the sheet as .xlsx/, () => file('a.ods', 'PK')],
  ])('%s (%#)', async (message, make) => {
    await expect(readTable([make()])).rejects.toThrow(message);
  });

  it('reads a file at the row limit', async () => {
    const { rows } = await readTable([file('a.csv', `q,a\n${'x,1\n'.repeat(LIMITS.rows)}`)]);
    expect(rows.length).toBe(LIMITS.rows);
  });

  it('are faults, whatever the file holds', async () => {
    const piece = fc.constantFrom(
      ...'{}[]",;:\n\t1x',
      '"q"',
      '"a"',
      'q,a\n',
      'null',
      '{"q":"x","a":',
    );
    const name = fc.constantFrom('a.csv', 'a.json', 'a.jsonl', 'a.parquet', 'a.txt');
    const property = fc.asyncProperty(name, fc.array(piece), async (chosen, pieces) => {
      const outcome = await read(file(chosen, pieces.join(''))).catch((error) => error);
      expect(outcome instanceof Fault || 'listed' in outcome, String(outcome)).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
