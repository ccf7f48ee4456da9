import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Fault } from '../../../engine/fault.ts';
import { describeArchive, passagesIn } from './archive.ts';
import { makeZim } from './testing/make-zim.ts';
import { ZimFile } from './zim-file.ts';

function fileOf(bytes) {
  const file = {
    size: bytes.length,
    bytesRead: 0,
    async read(offset, length) {
      file.bytesRead += length;
      return bytes.subarray(offset, offset + length);
    },
  };
  return file;
}

async function archiveOf(bytes, name = 'a.zim') {
  const file = fileOf(bytes);
  return { ...(await describeArchive(name, file)), file, open: async () => file };
}

const lookUp = async (bytes, typed, written = '') =>
  passagesIn(await archiveOf(bytes), { typed, written });
const page = (title, html = `<p>About ${title}.</p>`) => ({ title, html });
const fixture = (name) => readFileSync(new URL(`fixtures/${name}.zim`, import.meta.url));

describe('the format', () => {
  const PAGES = [
    page('Selm lighthouse', '<p>It was built in 1874.</p>'),
    { title: 'Selm light', redirect: 'Selm lighthouse' },
  ];

  it.each([
    ['namespace A', makeZim(PAGES, { layout: 'old' })],
    ['namespace C', makeZim(PAGES, { layout: 'new' })],
    ['no title list in its header', makeZim(PAGES)],
    ['64-bit offsets', makeZim(PAGES, { hasWideOffsets: true })],
    ['xz', fixture('xz')],
    ['zstd', fixture('zstd')],
  ])('follows a redirect in an archive with %s', async (_, bytes) => {
    expect(await lookUp(bytes, 'How old is the Selm light?')).toMatchObject([
      { file: 'Selm lighthouse', text: 'It was built in 1874.' },
    ]);
  });

  it.each(['xz', 'zstd'])('unpacks a %s cluster of several blocks', async (name) => {
    const zim = await ZimFile.open(name, fileOf(fixture(name)));
    const html = Buffer.from(await zim.content(await zim.findPath('Ferry'))).toString();
    expect(html).toBe(`<p>${'Dogs travel free. '.repeat(20_000)}</p>`);
  });

  it('finds every title, in any script', async () => {
    const title = fc
      .string({ unit: 'binary', minLength: 1, maxLength: 6 })
      .filter((text) => !/[\0_\ufeff\u{10ffff}]/u.test(text));
    await fc.assert(
      fc.asyncProperty(fc.uniqueArray(title, { minLength: 1, maxLength: 30 }), async (titles) => {
        const zim = await ZimFile.open('a.zim', fileOf(makeZim(titles.map((each) => page(each)))));
        for (const each of titles) {
          const { from, to } = await zim.titlesFrom(each);
          expect((await zim.titled(from)).title).toBe(each);
          expect(to - from).toBe(titles.filter((other) => other.startsWith(each)).length);
        }
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  it('reads hardly more of an archive that is thirty times as large', async () => {
    const [small, large] = await Promise.all(
      [1000, 30_000].map(async (length) => {
        const archive = await archiveOf(
          makeZim(Array.from({ length }, (_, at) => page(`Town ${at}`))),
        );
        const [found] = await passagesIn(archive, { typed: 'Where is Town 777?', written: '' });
        expect(found.text).toBe('About Town 777.');
        return archive.file;
      }),
    );
    expect(large.bytesRead).toBeLessThan(large.size / 5);
    expect(large.bytesRead / small.bytesRead).toBeLessThan(5);
  });
});

describe('a bad file', () => {
  const whole = makeZim([page('Selm')]);

  it.each([
    ['a.zim', Buffer.alloc(0), /is not a ZIM archive/],
    ['a.zim', Buffer.from('<!doctype html><p>404'), /is not a ZIM archive/],
    ['a.zim', whole.subarray(0, 40), /is cut short.*download/],
    ['a.zim', whole.subarray(0, Math.ceil(whole.length / 2)), /is cut short: 50% of it is there/],
    ['a.zimaa', whole.subarray(0, 200), /Join its parts/],
    ['a.zim', makeZim([]), /has no articles/],
  ])('is refused with its cause (%#)', async (name, bytes, message) => {
    await expect(archiveOf(bytes, name)).rejects.toThrow(message);
  });

  it.each([
    null,
    fileOf(makeZim([page('Other')])),
    { size: whole.length, read: () => Promise.reject(new Error('ENOENT')) },
  ])('is named once it has moved or been replaced (%#)', async (file) => {
    const archive = { ...(await archiveOf(whole)), open: async () => file };
    await expect(passagesIn(archive, { typed: 'Selm', written: '' })).rejects.toThrow(
      /a\.zim has been moved/,
    );
  });

  it('gives passages or a fault, whichever bytes are damaged', async () => {
    const source = fc.constantFrom(whole, fixture('xz'), fixture('zstd'));
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 3 });
    await fc.assert(
      fc.asyncProperty(source, edits, async (original, changes) => {
        const bytes = Buffer.from(original);
        for (const [at, value] of changes) bytes[at % bytes.length] = value;
        const outcome = await lookUp(bytes, 'Selm light').catch((error) => error);
        expect(outcome instanceof Fault || Array.isArray(outcome), String(outcome)).toBe(true);
      }),
      { seed: 2, numRuns: 400 },
    );
  });

  it('passes over redirects that lead in a circle', async () => {
    const bytes = makeZim([
      { title: 'Aa', redirect: 'Bb' },
      { title: 'Bb', redirect: 'Aa' },
      page('Cc'),
    ]);
    expect(await lookUp(bytes, 'Aa or Cc?')).toMatchObject([{ file: 'Cc' }]);
  });
});

describe('the articles of a question', () => {
  const bytes = makeZim(
    [
      'Georgia',
      'Georgia on My Mind',
      'Harvard University',
      'Mercury (planet)',
      'Mercury (element)',
      'NATO',
      'Otter',
      'The',
      'Zürich',
      '北京',
    ].map((title) => page(title)),
  );

  it.each([
    ['who wrote georgia on my mind', '', ['Georgia on My Mind', 'Georgia']],
    ['When was Harvard founded?', '', ['Harvard University']],
    ['How hot is the planet Mercury?', '', ['Mercury (planet)']],
    ['when did nato begin', '', ['NATO']],
    ['what do otters eat', '', ['Otter']],
    ['How long is Zürich’s lake?', '', ['Zürich']],
    ['北京有多少人口', '', ['北京']],
    ['Where was it signed?', 'It was signed in Zürich, by an otter.', ['Zürich']],
    ['What is the time?', '', []],
  ])('for %j and the draft %j begin with %j', async (typed, written, titles) => {
    const found = (await lookUp(bytes, typed, written)).map(({ file }) => file);
    expect(found.slice(0, titles.length || undefined)).toEqual(titles);
  });

  it('have their text and licence, without scripts, footnotes or addresses', async () => {
    const html = `<title>Selm</title><h1>Selm</h1><script>fetch('x')</script><div class="hatnote">See also</div>
      <p>It has 12<sup class="reference">[1]</sup> <a href="https://a.example/">ferries</a>.<img src="https://a.example/b.png" alt="Map"></p>
      <h2>Port</h2><p>It is &lt;b&gt;deep&lt;/b&gt;.</p><ol class="references"><li>A book</li></ol>
      <div class="zim-footer"><a href="https://creativecommons.org/licenses/by-sa/4.0/">Licence</a></div>`;
    const archive = makeZim([page('Selm', html)], {
      metadata: { Title: 'Towns', Date: '2026-01-02' },
    });
    const credit = { file: 'Selm', work: 'Towns, 2026-01-02', licence: 'CC BY-SA 4.0' };
    expect(await lookUp(archive, 'Selm')).toEqual([
      { ...credit, paragraph: 2, text: 'It has 12 ferries.' },
      { ...credit, paragraph: 4, heading: 'Port', text: 'It is <b>deep</b>.' },
    ]);
  });

  it('include one that a page redirects to a section of', async () => {
    const stub = `<meta http-equiv="refresh" content="0;URL='./K%C3%B6ln_&_Bonn#Port'" />`;
    expect(
      await lookUp(makeZim([page('Docks', stub), page('Köln & Bonn')]), 'Docks'),
    ).toMatchObject([{ file: 'Köln & Bonn' }]);
  });
});

describe.skipIf(!process.env.SECOND_THOUGHT_DATA)(
  'a real archive (set SECOND_THOUGHT_DATA to run)',
  () => {
    const real = (name) =>
      readFileSync(join(process.env.SECOND_THOUGHT_DATA, 'zim', `${name}.zim`));

    // libzim 3.13 for Python gave these digests, over the title and the content of each HTML entry.
    it.each([
      ['wikibooks_be_noTitleListingV0', '376d346a8ed6682a'],
      ['wikibooks_be_nons', '376d346a8ed6682a'],
      ['wikibooks_be_withns', '9e6f430a4e7a2f14'],
      ['wikipedia_en_ray_charles_2015-06', 'bafe68f4d4c9b382'],
    ])('%s has the pages that libzim reads', async (name, digest) => {
      const zim = await ZimFile.open(name, fileOf(real(name)));
      const hash = createHash('sha256');
      for (let at = 0; at < zim.entryCount; at++) {
        const entry = await zim.entry(at);
        const item = await zim.resolve(entry);
        if (item.mimeType.startsWith('text/html'))
          hash.update(entry.title).update(await zim.content(item));
      }
      expect(hash.digest('hex').slice(0, 16)).toBe(digest);
    });

    it('gives an article by its title, with its licence', async () => {
      const [first] = await lookUp(
        real('wikipedia_en_ray_charles_2015-06'),
        'who wrote georgia on my mind',
      );
      expect(first).toMatchObject({ file: 'Georgia on My Mind', licence: 'CC BY-SA 3.0' });
    });
  },
);
