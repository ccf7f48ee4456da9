import { defaultTreeAdapter, parse, type DefaultTreeAdapterTypes as Dom } from 'parse5';
import { badInput } from '../../../engine/fault.ts';
import { checkLength, type Block } from './document.ts';
import { numeral, piecesOfTable, subscript, superscript } from './layout.ts';

type Node = string | Element;

interface Element {
  name: string;
  attribs: Record<string, string>;
  children: Node[];
}

/** Gives the attributes that an element is read with, or null to leave it out. */
export type Filter = (attribs: Element['attribs'], name: string) => Element['attribs'] | null;

const MAX_DEPTH = 500;
const MAX_ELEMENTS = 1_000_000;
const MAX_COLUMNS = 1000;
const MAX_HEADING_LENGTH = 120;

const UNSEEN = new Set(
  `script style template noscript noframes noembed iframe object svg canvas audio video datalist
  annotation xml`.split(/\s+/),
);
const HIDING_STYLE = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;
const BLOCKS = new Set(
  `address article aside blockquote body caption center dd details dialog div dl dt fieldset
  figcaption figure footer form header hr legend li main nav option p section summary table td th
  tr`.split(/\s+/),
);
const ADDRESS = /^(?:https?:\/\/|mailto:|tel:)(.+?)\/?$/i;

/** The visible text of a page. The page is only parsed, so nothing in it runs or is fetched. */
export function blocksOfHtml(name: string, html: string, filter: Filter = (all) => all): Block[] {
  const writer = new Writer(name);
  writer.paragraph(shownIn(parseWithinLimits(name, html), filter));
  return writer.blocks;
}

function parseWithinLimits(name: string, html: string): Dom.Document {
  let [count, depth] = [0, 0];
  const check = (isWithin: boolean): void => {
    if (isWithin) return;
    throw badInput(
      `${name} has more than the limit of ${MAX_ELEMENTS / 1e6} million elements, or nests them more than ${MAX_DEPTH} deep. Print it to PDF, and attach that.`,
    );
  };
  const createElement: typeof defaultTreeAdapter.createElement = (...given) => {
    check(++count <= MAX_ELEMENTS);
    return defaultTreeAdapter.createElement(...given);
  };
  const onItemPush = (): void => check(++depth <= MAX_DEPTH);
  const onItemPop = (): void => void depth--;
  return parse(html, {
    treeAdapter: { ...defaultTreeAdapter, createElement, onItemPush, onItemPop },
  });
}

function shownIn({ childNodes }: Dom.ParentNode, filter: Filter): Node[] {
  return childNodes.flatMap((node): Node | Node[] => {
    if ('value' in node) return node.value;
    if (!('attrs' in node) || UNSEEN.has(node.tagName)) return [];
    const given = Object.fromEntries(node.attrs.map(({ name, value }) => [name, value]));
    const attribs = filter(given, node.tagName);
    if (!attribs || 'hidden' in attribs || HIDING_STYLE.test(attribs.style ?? '')) return [];
    return { name: node.tagName, attribs, children: shownIn(node, filter) };
  });
}

function isElement(node: Node): node is Element {
  return typeof node !== 'string';
}

/** A table that holds tables or headings only lays the page out. */
function isLayout({ children }: Element): boolean {
  return children.some(
    (node) => isElement(node) && (/^(?:table|h[1-3])$/.test(node.name) || isLayout(node)),
  );
}

class Writer {
  readonly blocks: Block[] = [];
  private readonly name: string;
  private section: Pick<Block, 'heading'> = {};
  /** The paragraph so far, and the list marker that waits for its first words. */
  private pieces: string[] = [];
  private marker = '';
  private characters = 0;

  constructor(name: string) {
    this.name = name;
  }

  paragraph(nodes: Node[]): void {
    this.flush();
    this.write(nodes);
    this.flush();
  }

  private write(nodes: Node[]): void {
    for (const node of nodes) {
      if (isElement(node)) this.element(node);
      else this.pieces.push(node.replace(/[ \t\n\f]+/g, ' '));
    }
  }

  private element(element: Element): void {
    const { name, children, attribs } = element;
    if (/^(?:h[1-6]|title)$/.test(name)) return this.heading(children);
    if (name === 'ol' || name === 'ul') return this.list(element);
    if (name === 'table' && !isLayout(element)) return this.table(element);
    if (BLOCKS.has(name)) return this.paragraph(children);
    switch (name) {
      case 'pre':
        this.flush();
        return this.add(preformatted(children).replace(/^\n+/, '').trimEnd());
      case 'br':
        return void this.pieces.push('\n');
      case 'img':
        return void this.pieces.push(attribs.alt?.trim() ? ` [${attribs.alt.trim()}] ` : '');
      case 'math':
        return attribs.alttext ? void this.pieces.push(attribs.alttext) : this.write(children);
      case 'sup':
        return this.wrap(children, superscript);
      case 'sub': {
        const before = this.pieces.at(-1) ?? '';
        return this.wrap(children, (text) => subscript(text, before));
      }
      case 's':
      case 'del':
      case 'strike':
        return this.wrap(children, (text) => `~~${text}~~`);
      case 'a':
        return this.link(element);
      default:
        return this.write(children);
    }
  }

  /** Rewrites the words of an inline element, and keeps the spaces round them. */
  private wrap(nodes: Node[], change: (text: string) => string): void {
    const [outer, start] = [this.pieces, this.pieces.length];
    this.write(nodes);
    // A block within it has ended the paragraph.
    if (this.pieces !== outer) return;
    const text = outer.splice(start).join('');
    const words = text.trim();
    outer.push(words ? text.replace(words, () => change(words)) : text);
  }

  private link({ children, attribs: { href = '' } }: Element): void {
    const address = ADDRESS.exec(href.trim())?.[1];
    if (!address) return this.write(children);
    this.wrap(children, (text) => (text.includes(address) ? text : `${text} (${href.trim()})`));
  }

  private heading(nodes: Node[]): void {
    this.flush();
    const text = this.textOf(nodes).replaceAll('\n', ' ');
    if (text && text.length <= MAX_HEADING_LENGTH) this.section = { heading: text };
    this.add(text);
  }

  private list({ name, attribs, children }: Element): void {
    this.flush();
    const isItem = (node: Node): node is Element => isElement(node) && node.name === 'li';
    const step = 'reversed' in attribs ? -1 : 1;
    let number = parseInt(attribs.start);
    if (Number.isNaN(number)) number = step > 0 ? 1 : children.filter(isItem).length;
    for (const child of children) {
      if (isItem(child)) {
        number = parseInt(child.attribs.value) || number;
        this.flush();
        this.marker = name === 'ol' ? `${numeral(number, attribs.type)}. ` : '- ';
        number += step;
      }
      this.write([child]);
      this.marker = '';
    }
  }

  private table(table: Element): void {
    const rows: string[][] = [];
    // A cell that spans rows belongs to each of them.
    const above: { text: string; until: number }[] = [];
    const visit = (node: Node): void => {
      if (!isElement(node)) return;
      if (/^t(?:head|body|foot)$/.test(node.name)) return node.children.forEach(visit);
      if (node.name !== 'tr') return this.paragraph([node]);
      const cells = above.map(({ text, until }) => (rows.length < until ? text : undefined));
      let column = 0;
      for (const { attribs, children } of node.children.filter(isElement)) {
        while (cells[column] !== undefined) column++;
        const text = this.textOf(children);
        const until = rows.length + (parseInt(attribs.rowspan) || 1);
        const end = Math.max(column + 1, Math.min(column + +attribs.colspan || 0, MAX_COLUMNS));
        for (const first = column; column < end; column++) {
          above[column] = { text: (cells[column] = column === first ? text : ''), until };
        }
      }
      const row = Array.from(cells, (cell) => cell ?? '');
      this.count(row.reduce((sum, cell) => sum + cell.length + 1, 0));
      rows.push(row);
    };
    this.flush();
    const before = this.characters;
    table.children.forEach(visit);
    this.characters = before;
    for (const { text } of piecesOfTable(rows.filter((row) => row.some(Boolean)))) this.add(text);
  }

  private textOf(nodes: Node[]): string {
    const inner = new Writer(this.name);
    inner.paragraph(nodes);
    return inner.blocks.map(({ text }) => text).join('\n');
  }

  private flush(): void {
    const lines = this.pieces.join('').split('\n');
    this.pieces = [];
    const tidy = (line: string): string => line.replace(/[ \u00a0]{2,}/g, ' ').trim();
    this.add(lines.map(tidy).filter(Boolean).join('\n'));
  }

  private add(text: string): void {
    if (!text) return;
    this.count(text.length);
    const paragraph = this.blocks.length + 1;
    this.blocks.push({ ...this.section, text: this.marker + text, paragraph });
    this.marker = '';
  }

  private count(characters: number): void {
    checkLength(this.name, (this.characters += characters));
  }
}

function preformatted(nodes: Node[]): string {
  const textOf = (node: Node): string => {
    if (!isElement(node)) return node;
    return node.name === 'br' ? '\n' : preformatted(node.children);
  };
  return nodes.map(textOf).join('');
}
