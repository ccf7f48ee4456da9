import fc from 'fast-check';
import { expect, it } from 'vitest';
import { decodeText } from './text.ts';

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

it('drops the NUL that pads a field, and refuses UTF-16 that has no mark', async () => {
  const text = 'question,answer\nWhat is the capital of France?,Paris';
  expect(await decodeText('a.csv', Buffer.from(`${text}\0`))).toBe(text);
  await expect(decodeText('a.csv', Buffer.from(text, 'utf16le'))).rejects.toThrow('as UTF-8');
});
