import { strFromU8, strToU8 } from 'fflate';
import { DomUtils, parseDocument, Parser } from 'htmlparser2';
import mammoth from 'mammoth';
import { damagedPackage, repack, type OfficePackage } from './office/package.ts';
import type { Contents } from './document.ts';
import { blocksOfHtml } from './html.ts';
import { Numbering, type ListPlace } from './word-numbering.ts';

const BODY = /^word\/document\d*\.xml$/i;
const MARGIN = /^word\/(?:header|footer)\d*\.xml$/i;
const PAGE_NUMBER = /^(?:page )?\d*(?: of \d+)?$/i;
const BACK_LINK = /<a href="#(?:foot|end)note-ref-\d+">↑<\/a>/g;
const EQUATION = '[equation]';
const PLACE_TAGS: Record<string, keyof ListPlace | undefined> = {
  'w:pStyle': 'style',
  'w:numId': 'list',
  'w:ilvl': 'level',
};
/** The earlier state of a tracked change, and the copy of a text box that Mammoth passes over. */
const UNREAD = new Set(['w:pPrChange', 'mc:Choice']);

// Mammoth's own map would make HTML lists, which count from 1 whatever the document shows.
const STYLE_MAP = [
  "p[style-name='Title'] => h1:fresh",
  "p[style-name^='Heading'] => h4:fresh",
  ...[1, 2, 3, 4, 5, 6].map((level) => `p.Heading${level} => h4:fresh`),
];

/** The text as Word shows it with every tracked change accepted, and then its headers and footers. */
export async function readWord(name: string, { kind, parts }: OfficePackage): Promise<Contents> {
  try {
    const xmlOf = (path: string): string => (parts[path] ? strFromU8(parts[path]) : '');
    const paths = Object.keys(parts);
    const body = paths.find((path) => BODY.test(path))!;
    const numbering = new Numbering(xmlOf('word/numbering.xml'), xmlOf('word/styles.xml'));
    const { xml, equations } = spellOut(xmlOf(body), numbering);
    const { buffer } = repack({ kind, parts: { ...parts, [body]: strToU8(xml) } });
    // Mammoth takes the first name in a browser, and the second in Node.
    const input = { arrayBuffer: buffer, buffer };
    const { value } = await mammoth.convertToHtml(input, {
      styleMap: STYLE_MAP,
      includeDefaultStyleMap: false,
      includeEmbeddedStyleMap: false,
      externalFileAccess: false,
      convertImage: mammoth.images.imgElement(() => Promise.resolve({ src: '' })),
    });
    const margins = paths
      .filter((path) => MARGIN.test(path))
      .flatMap((path) => linesIn(xmlOf(path)));
    const blocks = blocksOfHtml(name, value.replace(BACK_LINK, ''));
    const text = [...new Set(margins)].filter((line) => !PAGE_NUMBER.test(line)).join('\n');
    if (text) blocks.push({ heading: 'Header and footer', text, paragraph: blocks.length + 1 });
    if (equations === 0) return { blocks };
    const warning = `Its equations could not be read, and each stands as “${EQUATION}”. To ask about one, type it.`;
    return { blocks, warning };
  } catch (error) {
    throw damagedPackage(name, error);
  }
}

/** Writes into the XML what Mammoth would drop: each paragraph's number, and a mark for an equation. */
function spellOut(source: string, numbering: Numbering): { xml: string; equations: number } {
  const pieces: string[] = [];
  let [copied, unread, inEquation, equations] = [0, 0, 0, 0];
  let place: ListPlace = {};
  const insert = (at: number, text: string): void => {
    const safe = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
    pieces.push(source.slice(copied, at), `<w:r><w:t xml:space="preserve">${safe}</w:t></w:r>`);
    copied = at;
  };
  const isEquation = (tag: string): boolean => tag === 'm:oMath' || tag === 'm:oMathPara';
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        if (UNREAD.has(tag)) unread++;
        if (unread > 0) return;
        if (tag === 'w:pPr') place = {};
        // A deleted paragraph has no number.
        if (tag === 'w:del' || tag === 'w:moveFrom') place = { list: '' };
        const key = PLACE_TAGS[tag];
        if (key) place[key] = attributes['w:val'];
        if (isEquation(tag) && inEquation++ === 0) {
          insert(parser.startIndex, EQUATION);
          equations++;
        }
      },
      onclosetag(tag) {
        if (UNREAD.has(tag)) unread--;
        if (unread > 0) return;
        if (isEquation(tag)) inEquation--;
        const label = tag === 'w:pPr' && numbering.next(place);
        if (label) insert(parser.endIndex + 1, `${label} `);
      },
    },
    { xmlMode: true },
  );
  parser.end(source);
  return { xml: pieces.join('') + source.slice(copied), equations };
}

function linesIn(xml: string): string[] {
  const paragraphs = DomUtils.getElementsByTagName('w:p', parseDocument(xml, { xmlMode: true }));
  return paragraphs.map((paragraph) =>
    DomUtils.getElementsByTagName((tag) => /^w:(?:t|p?tab|br)$/.test(tag), paragraph)
      .map((piece) => DomUtils.textContent(piece) || ' ')
      .join('')
      .replace(/\s+/g, ' ')
      .trim(),
  );
}
