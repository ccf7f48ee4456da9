import fc from 'fast-check';
import { gunzipSync, gzipSync, strFromU8, strToU8 } from 'fflate';
import { expect, test } from 'vitest';
import { createRandom } from '../../engine/random.ts';
import { BACKUP_LIMITS, BackupReader, BackupWriter } from './file.ts';

const HEADER = { database: 5, appVersion: '0.1.0', createdAt: 5 };
const ENTRIES = [
  { table: 'a', row: { text: 'One\nline 单', packed: Uint8Array.of(0, 10, 128, 255) } },
  { table: 'b', row: { count: 2 } },
];

async function written(entries, header = HEADER) {
  const writer = new BackupWriter(header);
  for (const entry of entries) writer.add(entry);
  return new Uint8Array(await writer.finish().arrayBuffer());
}

async function read(bytes, limits = {}) {
  const reader = new BackupReader(new File([bytes], 'my.backup'), { ...BACKUP_LIMITS, ...limits });
  expect(await reader.header(5)).toMatchObject({ createdAt: expect.any(Number) });
  const entries = [];
  for (let some; (some = await reader.next());) entries.push(...some);
  return entries;
}

const edited = async (change) =>
  gzipSync(strToU8(change(strFromU8(gunzipSync(await written(ENTRIES))))));

test('any text and any bytes come back exactly', async () => {
  const codeUnit = fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code));
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: codeUnit }));
  const row = fc.record({
    text,
    packed: fc.uint8Array(),
    number: fc.double({ min: 0, max: 1e300 }),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.record({ table: fc.string(), row })), async (entries) => {
      expect(await read(await written(entries))).toEqual(entries);
    }),
    { seed: 7, numRuns: 40 },
  );
});

test('rows and characters that lie across slices of the file are whole', async () => {
  const random = createRandom(1);
  const noise = (length) =>
    Array.from({ length }, () => String.fromCodePoint(random.int(0x1f300, 0x1f5ff))).join('');
  const entries = [10, 120_000, 3, 40_000].map((length) => ({
    table: 't',
    row: { text: noise(length) },
  }));
  const bytes = await written(entries);
  expect(bytes.length).toBeGreaterThan(3 * 2 ** 16);
  expect(await read(bytes)).toEqual(entries);
});

test('no cut and no changed byte gives other rows', async () => {
  const bytes = await written(ENTRIES);
  const spoilt = [...bytes.keys()].flatMap((at) => [
    bytes.slice(0, at),
    bytes.with(at, bytes[at] ^ 4),
  ]);
  let refused = 0;
  for (const each of spoilt) {
    await read(each).then(
      (entries) => expect(entries).toEqual(ENTRIES),
      (error) => {
        refused++;
        expect(error).toMatchObject({
          code: 'bad-input',
          message: expect.stringMatching(/^my.backup/),
        });
      },
    );
  }
  // Gzip's own header and footer hold nothing of the backup.
  expect(refused).toBeGreaterThan(spoilt.length - 40);
});

test.each([
  ['an empty file', async () => new Uint8Array(), 'is not a Second Thought backup'],
  ['a page', async () => strToU8('<!doctype html>'), 'is not a Second Thought backup'],
  ['another archive', async () => gzipSync(strToU8('{"a":1}\n')), 'is not a Second Thought backup'],
  ['a cut', async () => (await written(ENTRIES)).slice(0, -40), 'is cut off'],
  ['no last line', () => edited((text) => text.replace(/.*\n$/, '')), 'is cut off'],
  ['an edit', () => edited((text) => text.replace('One', 'Two')), 'do not match its checksum'],
  [
    'a lost row',
    () => edited((text) => text.replace(/.*"b".*\n/, '')),
    'do not match its checksum',
  ],
  ['two in one', () => edited((text) => text + text), 'goes on after its end'],
  ['bad Base64', () => edited((text) => text.replace('AAqA', '!')), 'cannot be read'],
  [
    'a newer format',
    () => edited((text) => text.replace('"format":1,"database":5', '"format":2')),
    'newer',
  ],
  [
    'a newer database',
    () => written([], { ...HEADER, database: 6 }),
    'made by a newer Second Thought',
  ],
])('%s is refused by name', async (_, make, cause) => {
  await expect(read(await make())).rejects.toThrow(new RegExp(`^my.backup .*${cause}`));
});

test('a file past a limit is refused, and one within them is not', async () => {
  const rows = Array(20).fill({ table: 't', row: { text: 'a'.repeat(1e5) } });
  const bytes = await written(rows);
  await expect(read(bytes, { fileBytes: 1000 })).rejects.toThrow('is over the limit of 0.001 MB');
  await expect(read(bytes, { rowBytes: 1e6 })).rejects.toThrow(
    'unpacks to over 100 times its size',
  );
  await expect(read(bytes, { rowBytes: 9e4, inflation: 2000 })).rejects.toThrow(
    'a row of over 0.09 MB',
  );
  expect(await read(bytes, { rowBytes: 3e6 })).toHaveLength(20);
});
