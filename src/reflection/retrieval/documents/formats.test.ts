import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadCMap } from '../../../../cli/ask-input.ts';
import { Fault } from '../../../engine/fault.ts';
import { termsOf } from '../../text/terms.ts';
import { placeOf } from '../passage.ts';
import { assessSupport } from '../support.ts';
import { readDocument } from './read.ts';
import { makeDocx, makeXlsx, paragraph, run } from './testing/make-office.ts';
import { makePdf, type Drawn } from './testing/make-pdf.ts';

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const read = (name, content = fixture(name)) =>
  readDocument(name, Buffer.from(content), { loadCMap });
const textOf = async (name, content?) =>
  (await read(name, content)).passages.map(({ text }) => text).join('\n');
const supportFor = async (answer, name, content?) => {
  const passages = (await read(name, content)).passages.map((block) => ({ ...block, file: name }));
  return assessSupport(answer, { question: 'Why?', passages })[0];
};

describe('text', () => {
  it.each([
    'python-notes.txt',
    'timetable.txt',
    'text-link.md',
    'text-powers.md',
    'text-stars.txt',
  ])('keeps %s as written', async (name) => {
    expect(await textOf(name)).toBe(String(fixture(name)).replaceAll('\n\n', '\n').trimEnd());
  });

  it('keeps every line whole, with its indentation and its empty cells', async () => {
    const piece = fc.constantFrom(
      ...['\t', '  ', '# ', '**', '2', '|', '---', '```', '[a](b)', '<b>', '&amp;', '- ', '_'],
      'some more words',
    );
    const line = fc
      .array(piece, { maxLength: 12 })
      .map((pieces) => pieces.join('').replace(/ +$/, ''));
    const lines = fc.array(line, { maxLength: 80, size: 'max' });
    const property = fc.asyncProperty(lines, async (some) => {
      const short = ['A', ...some.filter((text) => text.length < 55)];
      const expected = short.filter((text) => text.trim()).join('\n');
      expect(await textOf('a.md', short.join('\n'))).toBe(expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it('cites a whole sentence that an editor wrapped', async () => {
    const text = 'The harbour master opens the north gate for fishing boats at\ndawn on weekdays.';
    const { closest } = await supportFor('The north gate opens at dawn.', 'a.txt', text);
    expect(closest).toMatchObject([{ start: 0, end: text.length }]);
  });
});

describe('PDF', () => {
  it.each([
    [
      'pdf-footnote.pdf',
      'The yearly fee for a mooring is $480¹ and is due in March.\nThe marina has 62² berths, and opened in 1987³.\n1 Tax included.',
    ],
    ['pdf-fraction.pdf', 'Add 2 1/2 cups of flour to the bowl.\nPrice: $19⁹⁹ each.'],
    ['pdf-shadow.pdf', 'Gate code 4821\nThe fee is 75 euros a night.'],
    ['pdf-drawn-twice-line.pdf', 'Quiet hours begin at 22\nGuests sign in at the desk.'],
    ['pdf-drawn-twice-glyph.pdf', 'ROOM 14 is on the first floor, beside the lift.'],
  ])('reads %s as printed', async (name, text) => {
    expect(await textOf(name)).toBe(text);
  });

  it('finds and checks a number without its footnote mark', async () => {
    const unknownIn = async (answer) => (await supportFor(answer, 'pdf-footnote.pdf')).unknown;
    expect(termsOf(await textOf('pdf-footnote.pdf'))).toContain('480');
    expect(await unknownIn('The yearly fee is $480.')).toEqual([]);
    expect(await unknownIn('The yearly fee is $4801.')).toMatchObject([{ text: '4801' }]);
    expect((await supportFor('62 berths.', 'pdf-footnote.pdf')).verdict).toBe('supported');
  });

  // Helvetica's widths, in font sizes. A figure is as wide as an "a".
  const WIDTHS = { ' ': 0.278, '.': 0.278, ',': 0.278, '/': 0.278, '-': 0.333, m: 0.833, W: 0.944 };
  const widthOf = (text, size = 10) =>
    [...text].reduce((sum, letter) => sum + size * (WIDTHS[letter] ?? 0.556), 0);
  /** Pieces side by side, each with its rise and size. */
  const inLine = (...pieces): Drawn[] => {
    let x = 72;
    return pieces.map((piece) => {
      const [text, rise = 0, size = 10] = [piece].flat();
      return [text, (x += widthOf(text, size)) - widthOf(text, size), 100 - rise, size];
    });
  };
  const printed = (drawn: Drawn[]) => textOf('a.pdf', makePdf([drawn]));

  it.each([
    ['a 1987.¹² and', ['a 1987.', ['12', 4, 6], ' and']],
    ['a 45²,³ and', ['a 45', ['2,3', 3, 7], ' and']],
    ['a 10⁻³ and', ['a 10', ['-', 4, 6], ['3', 4, 6], ' and']],
    ['a 20 m² bed', ['a 20 m', ['2', 6, 6], ' bed']],
    ['a 75^b and', ['a 75', ['b', 4, 6], ' and']],
    ['a 2nd bed', ['a 2', ['nd', 4, 6], ' bed']],
    ['a 101₂ and', ['a 101', ['2', -2, 6], ' and']],
    ['a 1 3/4 pound', ['a 1', ['3', 3, 6], '/', ['4', -1, 6], ' pound']],
    ['a 1 3/4 pound', ['a 1', ['3/4', 0, 7], ' pound']],
    ['a 1 3/4 pound', ['a 1', ['3/4', 3, 6], ' pound']],
    ['1 2024 and on', [['1', 4, 6], '2024 and on']],
    ['a 1100 and', ['a 1', '1', '0', '0 and']],
  ])('reads “%s” from pieces of several sizes (%#)', async (text, pieces) => {
    expect(await printed(inLine(...pieces))).toBe(text);
  });

  it('reads a stacked fraction', async () => {
    const [whole, top, rest] = inLine('a 2', ['1', 4, 6], ' pound');
    expect(await printed([whole, top, ['2', top[1], 103, 6], rest])).toBe('a 2 1/2 pound');
  });

  it('reads once what is drawn again, by letter, word or line, at once or later', async () => {
    const word = fc.constantFrom('1100', '75', '7575', 'add', 'deed', 'a', 'Wood', 'mamma', '1');
    const property = fc.asyncProperty(
      fc.array(fc.tuple(word, fc.boolean()), { minLength: 1, maxLength: 6 }),
      fc.constantFrom('letter', 'word', 'line'),
      fc.constantFrom([0.2, 0], [0.4, 0.4], [-0.3, 0], [0, 0], [1, 1]),
      fc.boolean(),
      async (words, unit, [dx, dy], isLater) => {
        const text = `and ${words.map(([one]) => one).join(' ')} end`;
        const pieces = { letter: [...text], word: text.split(/( )/), line: [text] }[unit];
        const drawn = inLine(...pieces).filter(([piece]) => piece !== ' ');
        const isBold = (at) => unit !== 'word' || words[at - 1]?.[1];
        const copies = drawn.map(([piece, x, y], at): Drawn[] =>
          isBold(at) ? [[piece, x + dx, y + dy]] : [],
        );
        const page = isLater
          ? [...drawn, ...copies.flat()]
          : drawn.flatMap((one, at) => [one, ...copies[at]]);
        expect(await printed(page)).toBe(text);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });
});

describe('HTML', () => {
  it.each([
    ['<p>Fish &amp;\n  chips: <b>2</b>**10<br>&pound;3<p>Next', 'Fish & chips: 2**10\n£3\nNext'],
    ['<style>p{}</style><script>go("<p>no")</script><!-- no --><p hidden>no</p>Yes', 'Yes'],
    ['<div style="color:red; display: none">no</div><iframe src=x>no</iframe>Yes', 'Yes'],
    [
      '<a href="https://example.org/a">Book </a>now <a href="#top">up</a>',
      'Book (https://example.org/a) now up',
    ],
    [
      '<a href="mailto:a@example.org">a@example.org</a> <a href="javascript:go()">go</a>',
      'a@example.org go',
    ],
    [
      '$480<sup>1</sup>, 10<sup>-3</sup>, 2<sup>n+1</sup>, 7<sup>[2]</sup>, CO<sub>2</sub>',
      '$480¹, 10⁻³, 2^(n+1), 7[2], CO2',
    ],
    ['<s>$30</s> $20 <img alt="sale" src="x.png">', '~~$30~~ $20 [sale]'],
    ['<ol start=3><li><p>C<li>D<ul><li>x</ul><li value=9>E</ol>', '3. C\n4. D\n- x\n9. E'],
    ['<ol type=i reversed><li>B<li>A</ol>', 'ii. B\ni. A'],
    ['<pre>\nif a:\n\t<b>b</b>  &lt; 1\n</pre>', 'if a:\n\tb  < 1'],
    [
      '<table><caption>Week</caption><tr><th><th>1<th>2<tr><td>Mon<td><td>Art<br>PE</table>',
      'Week\n|  | 1 | 2 |\n| Mon |  | Art; PE |',
    ],
    [
      '<table><tr><td rowspan=2>Mon<td colspan=2>Art<td>1<tr><td>PE<td>Tea<td>2</table>',
      '| Mon | Art |  | 1 |\n| Mon | PE | Tea | 2 |',
    ],
    ['<table><tr><td>Menu<td><table><tr><td>Tea<td>3</table></table>', 'Menu\n| Tea | 3 |'],
  ])('reads %s', async (html, text) => {
    expect(await textOf('a.html', html)).toBe(text);
  });

  it('is known by its opening, in UTF-16 too, unless its name says text', async () => {
    const html = '<!DOCTYPE html><h2>Café</h2><p>Open.';
    expect((await read('page', Buffer.from(`\ufeff${html}`, 'utf16le'))).passages).toEqual([
      { heading: 'Café', paragraph: 1, text: 'Café\nOpen.' },
    ]);
    expect(await textOf('page.txt', html)).toBe(html);
  });

  it('loses no word, however the tags are nested or left open', async () => {
    const tag = fc.constantFrom(...'p b a ul ol li table tbody tr td h2 pre br div sub'.split(' '));
    const markup = fc
      .tuple(fc.constantFrom('<', '<', '</'), tag)
      .map((parts) => `${parts.join('')}>`);
    const property = fc.asyncProperty(
      fc.array(markup, { maxLength: 25, size: 'max' }),
      async (tags) => {
        const html = `w0z${tags.map((one, at) => `${one}w${at + 1}z`).join('')}`;
        const words = (text) => new Set(text.match(/w\d+z/g));
        expect(words(await textOf('a.html', html))).toEqual(words(html));
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('refuses endless nesting', async () => {
    await expect(read('a.html', '<div>'.repeat(1e6))).rejects.toThrow('more than 500 deep');
  });
});

describe('Word', () => {
  const level = (depth, format, pattern) =>
    `<w:lvl w:ilvl="${depth}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${pattern}"/></w:lvl>`;
  const inList = (list, depth = 0) =>
    `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${list}"/></w:numPr>`;

  it('reads headings, lists, links and tables of a file that python-docx wrote', async () => {
    const { passages } = await read('lease.docx');
    expect(
      passages.map((passage) => [passage.heading, placeOf(passage), ...passage.text.split('\n')]),
    ).toEqual([
      [
        'Lease',
        'paragraph 1',
        'Lease',
        'The flat has 40 m² & a café below. Pay at the portal (https://example.org/pay)',
      ],
      [
        'Rules',
        'paragraph 3',
        'Rules',
        '1. No dogs',
        '- Cats are fine',
        '2. No noise',
        '| Day | Early | Late |',
        '| Monday |  | Bins |',
        '| Monday | Post |  |',
      ],
      ['Header and footer', 'paragraph 8', 'Office 555 0100'],
    ]);
  });

  it('numbers clauses as Word shows them', async () => {
    const numbering = `<w:abstractNum w:abstractNumId="0">${level(0, 'decimal', '%1.')}${level(1, 'decimal', '%1.%2')}${level(2, 'lowerLetter', '(%3)')}</w:abstractNum>
      <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
      <w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>`;
    const body = [
      paragraph('Rent', inList(1)),
      paragraph('Due', inList(1, 1)),
      paragraph('An aside.'),
      paragraph('<w:del/>', `${inList(1)}<w:rPr><w:del/></w:rPr>`),
      paragraph('Pets', `${inList(1)}<w:pPrChange><w:pPr>${inList(1, 2)}</w:pPr></w:pPrChange>`),
      paragraph('Dogs', inList(1, 1)),
      paragraph('Small', inList(1, 2)),
      paragraph('Quiet', inList(1, 2)),
      paragraph('Keys', inList(2)),
      paragraph('Bins', inList(2)),
    ];
    expect(await textOf('a.docx', makeDocx(body.join(''), { numbering }))).toBe(
      '1. Rent\n1.1 Due\nAn aside.\n2. Pets\n2.1 Dogs\n(a) Small\n(b) Quiet\n7. Keys\n8. Bins',
    );
  });

  it('accepts tracked changes, and keeps a footnote apart from its number', async () => {
    const body = paragraph(
      `${run('It is $')}<w:del><w:r><w:delText>300</w:delText></w:r></w:del><w:ins>${run('480')}</w:ins><w:r><w:footnoteReference w:id="2"/></w:r>`,
    );
    const footnotes = `<w:footnote w:id="2">${paragraph('With tax.')}</w:footnote>`;
    expect(await textOf('a.docx', makeDocx(body, { footnotes }))).toBe(
      'It is $480[1]\n1. With tax.',
    );
  });

  it('says that an equation was not read', async () => {
    const body = paragraph(
      `${run('So ')}<m:oMathPara><m:oMath><m:r><m:t>x</m:t></m:r></m:oMath></m:oMathPara>`,
    );
    expect(await read('a.docx', makeDocx(body))).toMatchObject({
      passages: [{ text: 'So [equation]' }],
      warning: expect.stringContaining('equations could not be read'),
    });
  });

  it.each([
    ['says so', (bytes) => bytes],
    [
      'lies about its size',
      (bytes) => {
        bytes.writeUInt32LE(100, 22);
        bytes.writeUInt32LE(100, bytes.lastIndexOf('PK\x01\x02') + 24);
        return bytes;
      },
    ],
  ])('refuses a zip bomb that %s', async (_, change) => {
    const bomb = change(Buffer.from(makeDocx(' '.repeat(31e6))));
    await expect(read('a.docx', bomb)).rejects.toThrow('unpacks to more than the limit of 30 MB');
  });
});

describe('Excel', () => {
  it('keeps empty cells, and gives every passage its sheet, its row and the header', async () => {
    const rows = Array.from({ length: 80 }, (_, at) => [`Berth ${at + 3}`, null, at]);
    const sheets = {
      Fees: [['Fees'], ['Place', 'Note', 'Fee'], ...rows],
      Tax: [[{ t: 'n', v: 0.2, z: '0%' }]],
    };
    const { passages } = await read('a.xlsx', makeXlsx(sheets));
    const { heading, row, text } = passages[1];
    expect([heading, placeOf(passages[1])]).toEqual(['Fees', `row ${row}`]);
    expect(text.split('\n', 2)).toEqual([
      '| Place | Note | Fee |',
      `| Berth ${row} |  | ${row - 3} |`,
    ]);
    expect(passages.flatMap((passage) => passage.text.match(/Berth/g) ?? [])).toHaveLength(80);
    expect(passages.at(-1)).toEqual({ heading: 'Tax', row: 1, text: '| 20% |' });
  });
});

it('reads a damaged office file, or refuses it with a fault', async () => {
  const sound = fc.constantFrom(makeDocx(paragraph('Hello')), makeXlsx({ A: [['Hello', 1]] }));
  const property = fc.asyncProperty(sound, fc.nat(), fc.nat(255), async (bytes, at, byte) => {
    const outcome = await read('a.docx', bytes.with(at % bytes.length, byte)).catch(
      (error) => error,
    );
    expect(outcome instanceof Fault || 'passages' in outcome, String(outcome)).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
