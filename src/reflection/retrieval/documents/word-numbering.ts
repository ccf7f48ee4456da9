import { DomUtils, parseDocument } from 'htmlparser2';
import { numeral } from './layout.ts';

type Element = ReturnType<typeof DomUtils.getElementsByTagName>[number];

/** What a paragraph's properties, or its style's, say of its place in a list. */
export interface ListPlace {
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

const all = (tag: string, within: Element | string): Element[] =>
  DomUtils.getElementsByTagName(
    `w:${tag}`,
    typeof within === 'string' ? parseDocument(within, { xmlMode: true }) : within,
  );
const valueOf = (tag: string, within: Element): string | undefined =>
  all(tag, within)[0]?.attribs['w:val'];
const depthOf = ({ attribs }: Element): number => Number(attribs['w:ilvl']) % LEVELS;

/** Word stores no "4.2" before a clause: it counts the paragraphs as it shows them, and so does this. */
export class Numbering {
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

function levelsIn(parent: Element): Level[] {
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
