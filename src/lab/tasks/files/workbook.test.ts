import fc from 'fast-check';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { expect, it } from 'vitest';
import {
  makeDocx,
  makeXlsx,
  paragraph,
} from '../../../reflection/retrieval/documents/testing/make-office.ts';
import { readInstructionTable } from '../../tuning/instructions.ts';
import { readTable, sortFiles } from './read.ts';
import { file, fixture, read } from './testing/reading.ts';

const HEADER = ['question', 'answer'];
const book = (sheets, change?) => ({ name: 'a.xlsx', bytes: makeXlsx(sheets, change) });
const cellsOf = ({ rows }) => rows.map(({ cells }) => [...cells.values()]);
const number = (v: number, z: string) => ({ t: 'n', v, z });

it.each([
  ['cp1252.csv', ['What is 7 × 6?', '42'], ['A café sells tea at £3. What’s two?', '6']],
  ['unicode-text.txt', ['What is 7 × 6?', '42'], ['Café?', '6']],
  ['quiz.xlsx', ['What is 7×6?', '42'], ['Café price?', '3.5']],
])('reads %s as Excel saves it', async (name, ...pairs) => {
  expect((await read(fixture(name))).pairs).toEqual(pairs);
});

it.each(['a.json', 'a.jsonl', 'a.txt'])('reads JSON in UTF-16 under the name %s', async (name) => {
  const bytes = Buffer.from('\ufeff{"q":"Café?","a":"6"}\r\n{"q":"Thé?","a":"7"}', 'utf16le');
  expect((await read({ name, bytes })).targets).toEqual(['6', '7']);
});

it.each([
  [0.1 + 0.2, '0.3'],
  [2 ** 40, '1099511627776'],
  [number(6.02e23, '0.00E+00'), '602000000000000000000000'],
  [number(0.25, '0%'), '25%'],
  [number(1234.5, '"$"#,##0.00'), '$1,234.50'],
  [number(501, '00000'), '00501'],
  [number(0.75, '# ?/?'), '3/4'],
  [number(45293, 'm/d/yy'), '2024-01-02'],
  [number(45293, 'd mmmm yyyy'), '2 January 2024'],
  [number(45293, 'dd.mm.yyyy'), '02.01.2024'],
  [number(12, '0" m2"'), '12 m2'],
  [number(1234, '#,##0\\ [$€-407]'), '1,234 €'],
  [number(3.5 / 24, 'h:mm'), '3:30'],
  [{ t: 'n', v: 42, f: '6*7' }, '42'],
  [{ t: 'e', v: 0x2a }, '#N/A'],
  [true, 'TRUE'],
  [0, '0'],
  ['007', '007'],
])('reads the cell %j as %s, with no notice', async (cell, text) => {
  const table = await readTable([book({ Quiz: [HEADER, ['Q', cell]] })]);
  expect([cellsOf(table), table.notices]).toEqual([[['Q', text]], []]);
});

it('keeps a raised figure of rich text apart', async () => {
  const parts = unzipSync(makeXlsx({ A: [HEADER, ['RICH', 1000]] }));
  const runs = '<r><t>Is é 10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>3</t></r>';
  const strings = strFromU8(parts['xl/sharedStrings.xml']).replace('<t>RICH</t>', runs);
  const bytes = zipSync({ ...parts, 'xl/sharedStrings.xml': strToU8(strings) });
  expect((await read({ name: 'a.xlsx', bytes })).pairs).toEqual([['Is é 10³', '1000']]);
});

it('counts dates from 1904 where the workbook does', async () => {
  const from1904 = (workbook) => (workbook.Workbook = { WBProps: { date1904: true } });
  const table = await readTable([book({ A: [HEADER, ['Q', number(1, 'm/d/yy')]] }, from1904)]);
  expect(cellsOf(table)).toEqual([['Q', '1904-01-02']]);
});

it('names a cell whose format hides digits', async () => {
  const { notices } = await readTable([book({ A: [HEADER, ['Q', number(0.125, '0.0')]] })]);
  expect(notices).toEqual([expect.stringContaining('B2 holds 0.125 and is read as "0.1"')]);
});

it('finds the sheet and the header, and names rows as the sheet numbers them', async () => {
  const quiz = [[], [null, 'Week 3'], [null, ...HEADER], [null, 'A?', 1], [], [null, 'B?']];
  const sheets = { Old: [HEADER, ['Z?', 9]], Notes: [['Read me']], Empty: [], Quiz: quiz };
  const hideOld = (workbook) => (workbook.Workbook = { Sheets: [{ Hidden: 1 }] });
  const { pairs, problems, notices } = await read(book(sheets, hideOld));
  expect(pairs).toEqual([['A?', '1']]);
  expect(problems).toMatchObject([{ where: 'row 6' }]);
  expect(notices.join(' ')).toMatch(/"Quiz" was read, and not "Notes"\..*header is on row 3/);
});

it('gives a merged cell to each of its rows', async () => {
  const merge = ({ Sheets }) => (Sheets.A['!merges'] = [{ s: { r: 1, c: 1 }, e: { r: 2, c: 1 } }]);
  const { targets } = await read(book({ A: [HEADER, ['A?', 4], ['B?']] }, merge));
  expect(targets).toEqual(['4', '4']);
});

it('gives back whatever text the cells hold', async () => {
  const piece = fc.constantFrom(...'aé单👋,;\t\n"<>& =', '&amp;', '<t>');
  const cell = fc.array(piece).map((pieces) => `x${pieces.join('')}y`);
  const property = fc.asyncProperty(
    fc.array(fc.tuple(cell, cell), { minLength: 1 }),
    async (rows) => {
      expect(cellsOf(await readTable([book({ A: [HEADER, ...rows] })]))).toEqual(rows);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

it('reads a column of instructions', async () => {
  const table = await readInstructionTable(book({ A: [['instruction'], ['Sing, then stop.']] }));
  expect(cellsOf(table)).toEqual([['Sing, then stop.']]);
});

it('takes a workbook from a folder only where no other table is there', () => {
  const chosen = (...names) => sortFiles(names.map((name) => file(name, ''))).questions;
  expect(chosen('a.xlsx', '~$a.xlsx', 'LICENSE')).toMatchObject([{ name: 'a.xlsx' }]);
  expect(chosen('a.xlsx', 'a.csv')).toMatchObject([{ name: 'a.csv' }]);
});

it.each([
  [/has no rows/, makeXlsx({ A: [] })],
  [/is damaged or cut off/, makeXlsx({ A: [HEADER] }).slice(0, 900)],
  [/is not an Excel workbook/, makeDocx(paragraph('Hello'))],
  [/has a password/, Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0)],
  [/2,000 columns/, makeXlsx({ A: [Array(2001).fill(1)] })],
])('refuses a workbook that %s', async (message, bytes) => {
  await expect(readTable([{ name: 'a.xlsx', bytes }])).rejects.toThrow(message);
});
