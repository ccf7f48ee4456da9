import { createMultibyteEncoder } from '@exodus/bytes/multi-byte.js';
import { createSinglebyteEncoder } from '@exodus/bytes/single-byte.js';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { decodeText } from './decode.ts';

const HIGH_1252 = { '€': 0x80, '…': 0x85, '’': 0x92, '“': 0x93, '”': 0x94, '–': 0x96, œ: 0x9c };
const ENCODERS = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\ufeff${text}`),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  (text) => Uint8Array.from(text, (letter: string) => HIGH_1252[letter] ?? letter.charCodeAt(0)),
];

it('gives the same text however Windows saved it', async () => {
  const word = fc.constantFrom(
    ...['BMI', 'MZ', 'ID3', 'a', 'the other', '7 × 6', 'café', '£3', '€5', 'What’s', '“x”'],
    ...['Größe', '¿Qué?', '½', '20°C', 'œuf…', '–', '+AGE-', '~{a~}', '\n', '\t'],
  );
  const words = fc.array(word, { minLength: 1 });
  const property = fc.asyncProperty(words, fc.constantFrom(...ENCODERS), async (some, encode) => {
    const text = `${some.join(' ')}\n`;
    expect(await decodeText('a.txt', encode(text.replaceAll('\n', '\r\n')))).toBe(text);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

it('never takes UTF-8 for anything else', async () => {
  const property = fc.asyncProperty(fc.string({ unit: 'grapheme' }), async (text) => {
    expect(await decodeText('a.txt', Buffer.from(`a${text}`))).toBe(`a${text}`);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

it.each(ENCODERS)('finds an accent far down a file (%#)', async (encode) => {
  const text = `${'plain words\n'.repeat(40_000)}café`;
  expect((await decodeText('a.txt', encode(text))).slice(-10)).toBe('words\ncafé');
});

const savedAs = (encoding: string, text: string): Uint8Array =>
  (encoding.startsWith('windows') ? createSinglebyteEncoder : createMultibyteEncoder)(encoding)(
    text,
  );

it.each([
  ['windows-1251', 'Какая столица Франции?,Париж'],
  ['windows-1253', 'Capital of Greece?,Αθήνα'],
  ['windows-1256', 'ما هي عاصمة مصر؟,القاهرة'],
  ['windows-1250', 'Jaka jest najdłuższa rzeka w Polsce?,Wisła'],
  ['windows-1250', 'Které město je hlavním městem Česka?,Praha'],
  ['windows-1254', 'Bir yılda kaç ay vardır?,12'],
  ['shift_jis', 'りんごは何色ですか,赤'],
  ['shift_jis', 'Capital of Japan?,東京'],
  ['gbk', '一年有几个月？,12'],
  ['gbk', `${'What is 2 + 2?,4\n'.repeat(500)}Capital of China?,北京`],
  ['big5', '一年有幾個月？,12'],
  ['euc-kr', '한국의 수도는 어디입니까?,서울'],
])('refuses %s, which it would garble (%#)', async (encoding, rows) => {
  await expect(decodeText('a.csv', savedAs(encoding, `question,answer\n${rows}`))).rejects.toThrow(
    /a.csv is neither UTF-8 nor .* Save it as UTF-8/,
  );
});

it('refuses UTF-8 to which a line of Windows-1252 was added', async () => {
  const bytes = Buffer.concat([Buffer.from('Where is the café?\n'), Buffer.from('£3', 'latin1')]);
  await expect(decodeText('a.txt', bytes)).rejects.toThrow('Save it as UTF-8');
});

it.each([
  'Þetta er góð bók um sögu Íslands og þjóðina.',
  'Él està aquí, però no sé què vol.',
  'Hvad er æøå?',
  'Il a dit «\xa0Été…\xa0», à l’Œuvre.',
])('reads %s as Windows-1252', async (text) => {
  expect(await decodeText('a.txt', savedAs('windows-1252', text))).toBe(text);
});

it('drops the NUL that pads a field, and refuses UTF-16 that has no mark', async () => {
  const text = 'question,answer\nWhat is the capital of France?,Paris';
  expect(await decodeText('a.csv', Buffer.from(`${text}\0`))).toBe(text);
  await expect(decodeText('a.csv', Buffer.from(text, 'utf16le'))).rejects.toThrow('as UTF-8');
});

it('refuses a binary file, though it is valid UTF-8 or has few NULs', async () => {
  const everyByte = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  for (const bytes of [everyByte, everyByte.subarray(0, 128)]) {
    await expect(decodeText('a.csv', bytes)).rejects.toThrow('holds binary data');
  }
});
