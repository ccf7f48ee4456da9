import { strFromU8, strToU8 } from 'fflate';
import { DomUtils, parseDocument, Parser } from 'htmlparser2';
import mammoth from 'mammoth';
import type { Contents } from './document.ts';
import { blocksOfHtml } from './html.ts';
import { numeral } from './layout.ts';
import { damagedPackage, repack, type OfficePackage } from './office.ts';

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

type XmlElement = ReturnType<typeof DomUtils.getElementsByTagName>[number];

/** What a paragraph's properties, or its style's, say of its place in a list. */
interface ListPlace {
  style?: string;
  list?: string;
  level?: string;
}

interface Level {
  start: number;
  format: string;
  /** Such as "%1.%2". */
  pattern: string;
  style?: string;
  /** Shows the levels above in figures, as "1.2" under "Article I". */
  isLegal: boolean;
}

interface List {
  levels: Level[];
  /** Shared by the lists of one definition, which go on from each other. */
  counts: number[];
  /** The levels that start afresh where this list first uses them. */
  restarts: Map<number, number>;
}

const LEVELS = 9;
const MAX_PATTERN_LENGTH = 100;
const NUMERALS: Record<string, string> = {
  lowerLetter: 'a',
  upperLetter: 'A',
  lowerRoman: 'i',
  upperRoman: 'I',
  decimalZero: '01',
};

const all = (tag: string, within: XmlElement | string): XmlElement[] =>
  DomUtils.getElementsByTagName(
    `w:${tag}`,
    typeof within === 'string' ? parseDocument(within, { xmlMode: true }) : within,
  );
const valueOf = (tag: string, within: XmlElement): string | undefined =>
  all(tag, within)[0]?.attribs['w:val'];
const depthOf = ({ attribs }: XmlElement): number => Number(attribs['w:ilvl']) % LEVELS;

/** Word stores no "4.2" before a clause: it counts the paragraphs as it shows them, and so does this. */
class Numbering {
  private readonly lists = new Map<string, List>();
  private readonly styles = new Map<string, ListPlace>();

  constructor(numberingXml: string, stylesXml: string) {
    for (const style of all('style', stylesXml)) {
      const [list, level] = [valueOf('numId', style), valueOf('ilvl', style)];
      this.styles.set(style.attribs['w:styleId'], {
        style: valueOf('basedOn', style),
        list,
        level,
      });
    }
    const [root] = all('numbering', numberingXml);
    if (!root) return;
    const abstracts = all('abstractNum', root);
    const definitions = new Map<string | undefined, Pick<List, 'levels' | 'counts'>>();
    for (const abstract of abstracts) {
      const definition = { levels: levelsIn(abstract), counts: [] };
      definitions.set(abstract.attribs['w:abstractNumId'], definition);
      definitions.set(`style ${valueOf('styleLink', abstract)}`, definition);
    }
    // A definition may only point at the one that belongs to a list style.
    for (const abstract of abstracts) {
      const link = valueOf('numStyleLink', abstract);
      const linked = link && definitions.get(`style ${link}`);
      if (linked) definitions.set(abstract.attribs['w:abstractNumId'], linked);
    }
    for (const list of all('num', root)) {
      const definition = definitions.get(valueOf('abstractNumId', list));
      if (!definition) continue;
      const restarts = all('lvlOverride', list).flatMap((override): [number, number][] => {
        const start = valueOf('startOverride', override);
        return start ? [[depthOf(override), Number(start)]] : [];
      });
      this.lists.set(list.attribs['w:numId'], {
        levels: Object.assign([], definition.levels, levelsIn(list)),
        counts: definition.counts,
        restarts: new Map(restarts),
      });
    }
  }

  /** The number or bullet of the next paragraph, or nothing. */
  next(place: ListPlace): string {
    let { list: id, level: named } = place;
    let { style } = place;
    // The bound ends a ring of styles that are based on each other.
    for (let step = 0; id === undefined && style && step < LEVELS; step++) {
      const inherited = this.styles.get(style);
      [id, named] = [inherited?.list, named ?? inherited?.level];
      if (id === undefined) style = inherited?.style;
    }
    const list = this.lists.get(id ?? '');
    if (!list) return '';
    const { levels, counts, restarts } = list;
    const ofStyle = style ? levels.findIndex((level) => level?.style === style) : 0;
    const depth = Number(named ?? Math.max(0, ofStyle));
    const level = levels[depth] as Level | undefined;
    if (!level) return '';
    for (let above = 0; above < depth; above++) counts[above] ??= levels[above]?.start ?? 1;
    counts[depth] = restarts.get(depth) ?? (counts[depth] ?? level.start - 1) + 1;
    counts.length = depth + 1;
    restarts.delete(depth);
    if (level.format === 'bullet') return '-';
    return level.pattern.replace(/%([1-9])/g, (_, digit: string) => {
      const format = levels[+digit - 1]?.format;
      if (format === 'none') return '';
      return numeral(counts[+digit - 1] ?? 1, level.isLegal ? '1' : NUMERALS[format]);
    });
  }
}

function levelsIn(parent: XmlElement): Level[] {
  const levels: Level[] = [];
  for (const level of all('lvl', parent)) {
    levels[depthOf(level)] = {
      start: Number(valueOf('start', level) ?? 0),
      format: valueOf('numFmt', level) ?? 'decimal',
      pattern: (valueOf('lvlText', level) ?? '').slice(0, MAX_PATTERN_LENGTH),
      style: valueOf('pStyle', level),
      isLegal: all('isLgl', level).length > 0,
    };
  }
  return levels;
}
