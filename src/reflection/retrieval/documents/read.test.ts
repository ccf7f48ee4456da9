import fc from 'fast-check';
import { expect, it } from 'vitest';
import { loadCMap } from '../../../../cli/ask-input.ts';
import { MAX_PASSAGE_LENGTH } from './document.ts';
import { readDocument } from './read.ts';
import { column, makePdf } from './testing/make-pdf.ts';

const bytesOf = (content) => (typeof content === 'string' ? Buffer.from(content) : content);
const read = (name, content) => readDocument(name, bytesOf(content), { loadCMap });
const textsOf = async (pages) =>
  (await read('a.pdf', makePdf(pages))).passages.map(({ text }) => text);

const NOTES =
  '# Café #\n\nIt **opens** at [nine](https://example.org).\n\nPrices\n---\n- Tea: 3\n- Cake: 4\n';

it.each([
  ['as it is', NOTES],
  ['with a BOM and CRLF', `\ufeff${NOTES.replaceAll('\n', '\r\n')}`],
  ['with colour codes', NOTES.replace('Tea', '\x1b[32mTea\x1b[0m')],
  ['as Windows-1252', Buffer.from(NOTES, 'latin1')],
  ['as UTF-16', Buffer.from(`\ufeff${NOTES}`, 'utf16le')],
])('reads Markdown %s, with headings and lines', async (_, content) => {
  expect((await read('NOTES.MD', content)).passages).toEqual([
    { heading: 'Café', line: 1, text: '# Café #\nIt **opens** at [nine](https://example.org).' },
    { heading: 'Prices', line: 5, text: 'Prices\n---\n- Tea: 3\n- Cake: 4' },
  ]);
});

it('loses no text, and keeps every passage short and well formed', async () => {
  const piece = fc.constantFrom(
    'word',
    'Dr. X',
    '. ',
    '。',
    '👋',
    ' ',
    '\n',
    '\n\n',
    '3.5',
    'x'.repeat(333),
  );
  const bare = (text) => text.replace(/\s/g, '');
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 200, size: 'max' }), async (pieces) => {
      const text = `A${pieces.join('')}`;
      const texts = (await read('a.txt', text)).passages.map((passage) => passage.text);
      expect(bare(texts.join(''))).toBe(bare(text));
      expect(texts.filter((one) => one.length > MAX_PASSAGE_LENGTH || !one.isWellFormed())).toEqual(
        [],
      );
    }),
    { seed: 1, numRuns: 40 },
  );
});

it('numbers the pages of a PDF, drops what only repeats, and names a scanned page', async () => {
  const page = (text, number) => [
    ['Harbour guide', 72, 40],
    ...column([text]),
    [`${number}`, 300, 760],
  ];
  const catalogue = '/PageLabels << /Nums [0 << /S /r >> 1 << /S /D /St 2 >>] >>';
  const pages = [page('Boats.', 1), page('Tides.', 2), [], page('Fees.', 4)];
  expect(await read('guide.pdf', makePdf(pages, { catalogue }))).toEqual({
    name: 'guide.pdf',
    pages: 4,
    warning: expect.stringContaining('on page 3 '),
    passages: [
      { page: 1, pageLabel: 'i', text: 'Harbour guide\nBoats.' },
      { page: 2, text: 'Tides.' },
      { page: 4, text: 'Fees.' },
    ],
  });
});

it('repairs words that a line broke, and keeps the hyphen of a compound', async () => {
  const lines = [
    'A well-known ferry sails on inter-',
    'national routes, which are well-',
    'known.',
  ];
  expect(await textsOf([column(lines)])).toEqual([
    'A well-known ferry sails on international routes, which are well-known.',
  ]);
});

it('reads columns of prose downwards however they are drawn, and a table across', async () => {
  const left = [
    'The ferry leaves the north quay',
    'at dawn and it calls at',
    'each of the five islands and',
  ];
  const right = [
    'comes back to the town by',
    'dusk if the wind is fair',
    'and the tide is with it.',
  ];
  const columns = [...column(left), ...column(right, 320)];
  const across = columns.toSorted((a, b) => a[2] - b[2]);
  const table = [...column(['Adult', 'Child', 'Dog']), ...column(['12', '6', '2'], 320)];
  const prose = [...left, ...right].join(' ');
  expect(await textsOf([columns, across, table.toSorted((a, b) => a[2] - b[2])])).toEqual([
    prose,
    prose,
    'Adult 12\nChild 6\nDog 2',
  ]);
});

it('reads a Japanese font through its character map', async () => {
  expect(await textsOf([column(['<93fa967b8cea>'])])).toEqual(['日本語']);
});

it.each([
  ['scan.pdf', makePdf([[], []]), /is a scan.*OCR/],
  ['numbered-scan.pdf', makePdf([[['1', 300, 760]]]), /is a scan.*OCR/],
  [
    'stamped-scan.pdf',
    makePdf([[['Scanned on 3 May', 400, 760]]], { catalogue: '/Scan << /Subtype /Image >>' }),
    /no text but “Scanned on 3 May”: it is a scan.*OCR/,
  ],
  ['locked.pdf', makePdf([column(['Secret'])], { encrypted: true }), /encrypted.*copy without/],
  ['cut.pdf', makePdf([column(['Text'])]).slice(0, 200), /damaged.*again/],
  ['letter.docx', 'PK\x03\x04', /damaged.*again/],
  ['letter.doc', Buffer.from('d0cf11e0', 'hex'), /older office file.*Save it as .docx/],
  ['letter.txt', '{\\rtf1 Hello}', /office file.*Save it as .docx/],
  ['photo.pdf', Buffer.from([0xff, 0xd8, 0xff, 0xe0]), /picture.*OCR/],
  ['tool.exe', 'MZ\0\0', /binary.*save it as UTF-8/],
  ['empty.txt', '', /is empty/],
  ['blank.txt', ' \n\n', /has no text/],
  ['long.txt', 'a'.repeat(5_000_001), /limit of 5 million/],
])('refuses %s with its cause and the next step', async (name, content, message) => {
  await expect(read(name, content)).rejects.toMatchObject({
    code: 'bad-input',
    message: expect.stringMatching(new RegExp(`^${name} .*${message.source}`)),
  });
});
