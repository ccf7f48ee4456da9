import { characterEntitiesHtml4 } from 'character-entities-html4';
import type { Token, Tokens } from 'marked';
import { lex, type Formula, type Lexeme } from '../../../reflection/text/markdown.ts';
import { cut, overlapping, type Mark, type Piece, type Range } from './marks.ts';
import { reuseUnchanged } from './redraw.ts';

type Tag =
  | 'p'
  | `h${number}`
  | 'blockquote'
  | 'ul'
  | 'ol'
  | 'li'
  | 'strong'
  | 'em'
  | 'del'
  | 'code'
  | 'thead'
  | 'tbody'
  | 'tr'
  | 'th'
  | 'td';

/** Everything that model text can become. Only a checked URL and a number reach an attribute. */
export type Node =
  | { type: 'text'; pieces: Piece[] }
  | { type: 'element'; tag: Tag; children: Node[]; start?: number; align?: string | null }
  | { type: 'link'; href: string; children: Node[] }
  | { type: 'table'; children: Node[] }
  | { type: 'code'; language: string; text: string; pieces: Piece[] }
  | { type: 'maths'; formula: Formula; pieces: Piece[]; mark?: Mark }
  | { type: 'checkbox'; checked: boolean }
  | { type: 'rule' };

export interface Block extends Range {
  raw: string;
  marks: Mark[];
  nodes: Node[];
}

/** Blocks that have not changed since `previous` are the same objects, and so are not redrawn. */
export function parse(
  source: string,
  marks: readonly Mark[],
  previous: Block[] = [],
  lexemes: Lexeme[] = lex(source),
): Block[] {
  const builder = new TreeBuilder(source, marks);
  return lexemes.map((lexeme, index) => builder.block(lexeme, previous[index]));
}

const WEB_URL = /^(?:https?:\/\/|mailto:)/i;
const FINAL_ANSWER = /^#### +[-$€£]*\d[\d,./%]*\s*$/;
const LIST_MARKER = /^\s*(?:\d+[.)]|[-+*])/;
const OPENING_FENCE = /^.*\n?/;

const ENTITY = /(&(?:\w{2,8}|#\d{1,7}|#[xX][\da-fA-F]{1,6});)/;
const NAMED = new Map([...Object.entries(characterEntitiesHtml4), ['apos', "'"]]);

/** Decodes "&amp;" or "&#8364;". An unknown entity or a control character gives undefined. */
function characterOf(entity: string): string | undefined {
  const name = entity.slice(1, -1);
  if (name[0] !== '#') return NAMED.get(name);
  const code = Number(`0${name.slice(1)}`);
  const character = code <= 0x10ffff ? String.fromCodePoint(code) : '\0';
  return /\p{C}/u.test(character) ? undefined : character;
}

const element = (tag: Tag, children: Node[]): Node & { type: 'element' } => ({
  type: 'element',
  tag,
  children,
});

class TreeBuilder {
  private readonly cursor: SourceCursor;
  private readonly marks: readonly Mark[];
  private readonly source: string;
  private inTable = false;

  constructor(source: string, marks: readonly Mark[]) {
    this.cursor = new SourceCursor(source);
    this.marks = marks;
    this.source = source;
  }

  block(lexeme: Lexeme, old: Block | undefined): Block {
    const { raw } = lexeme;
    const start = this.cursor.position;
    this.cursor.take(raw);
    const end = this.cursor.position;
    const marks = reuseUnchanged(old?.marks, overlapping(this.marks, { start, end }));
    if (old?.start === start && old.raw === raw && old.marks === marks) return old;
    this.cursor.position = start;
    return { start, end, raw, marks, nodes: reuseUnchanged(old?.nodes, this.nodes([lexeme])) };
  }

  private nodes(lexemes: Token[]): Node[] {
    return lexemes.flatMap((lexeme) => {
      const start = this.cursor.position;
      const nodes = this.node(lexeme as Lexeme);
      // Skip what was not shown, such as a link's URL, so that later text is not matched in it.
      this.cursor.position = start;
      this.cursor.take(lexeme.raw);
      return nodes;
    });
  }

  private node(lexeme: Lexeme): Node | Node[] {
    switch (lexeme.type) {
      case 'space':
        return [];
      case 'hr':
        return { type: 'rule' };
      case 'checkbox':
        return { type: 'checkbox', checked: lexeme.checked };
      case 'paragraph':
        return element('p', this.nodes(lexeme.tokens));
      case 'heading':
        if (FINAL_ANSWER.test(lexeme.raw)) return this.asWritten(lexeme);
        // The page's own headings rank above those of an answer.
        return element(`h${Math.min(6, lexeme.depth + 2)}`, this.nodes(lexeme.tokens));
      case 'blockquote':
      case 'strong':
      case 'em':
      case 'del':
        return element(lexeme.type, this.nodes(lexeme.tokens));
      case 'list':
        return this.list(lexeme);
      case 'list_item':
        this.cursor.take(LIST_MARKER.exec(lexeme.raw)?.[0] ?? '');
        return element('li', this.nodes(lexeme.tokens));
      case 'table':
        return this.table(lexeme);
      case 'link':
      case 'image':
        return this.link(lexeme);
      case 'code':
        return this.code(lexeme);
      case 'codespan':
        return element('code', [this.text(lexeme.text)]);
      case 'maths':
        return this.maths(lexeme);
      case 'escape':
        return this.text(lexeme.text);
      case 'br':
        return this.text('\n');
      case 'html':
        return this.lineBreak(lexeme.raw);
      case 'text':
        return lexeme.tokens ? this.nodes(lexeme.tokens) : this.prose(lexeme.raw);
      default:
        return this.text(lexeme.raw);
    }
  }

  private list(list: Tokens.List): Node {
    // "43." on its own is an answer, not a list with nothing in it.
    if (list.items.length === 1 && !list.items[0].text) return this.asWritten(list);
    const items = this.nodes(list.items);
    return list.ordered ? { ...element('ol', items), start: +list.start } : element('ul', items);
  }

  private table({ raw, header, rows }: Tokens.Table): Node {
    const lines = raw.split('\n');
    const row = (tag: Tag, cells: Tokens.TableCell[], line: string): Node => {
      const start = this.cursor.position;
      const shown = cells.map(({ tokens, align }) => ({
        ...element(tag, this.nodes(tokens)),
        align,
      }));
      this.cursor.position = start;
      this.cursor.take(line);
      return element('tr', shown);
    };
    this.inTable = true;
    const head = element('thead', [row('th', header, lines.slice(0, 2).join('\n'))]);
    const body = rows.map((cells, index) => row('td', cells, lines[index + 2] ?? ''));
    this.inTable = false;
    return { type: 'table', children: [head, element('tbody', body)] };
  }

  /** An image becomes a link, so that nothing is fetched until the user clicks it. */
  private link({ raw, href, tokens }: Tokens.Link | Tokens.Image): Node {
    if (!WEB_URL.test(href)) return this.text(raw);
    return { type: 'link', href, children: tokens.length ? this.nodes(tokens) : [this.text(href)] };
  }

  private code({ raw, text, lang = '', codeBlockStyle }: Tokens.Code): Node {
    if (!codeBlockStyle) this.cursor.take(OPENING_FENCE.exec(raw)![0]);
    return { type: 'code', language: lang.split(/\s/)[0], text, pieces: this.pieces(text) };
  }

  private maths(formula: Formula): Node {
    const pieces = this.pieces(formula.raw);
    const marks = pieces.flatMap(({ range }) => range ?? []);
    const [mark] = marks.sort((a, b) => b.weight - a.weight);
    return { type: 'maths', formula, pieces, mark };
  }

  private asWritten({ raw }: Lexeme): Node {
    return element('p', [this.text(raw.trim())]);
  }

  /** A "<br>" between spaces or quotes is text about HTML, and is shown as written. */
  private lineBreak(tag: string): Node {
    const at = this.source.indexOf(tag, this.cursor.position);
    const isNamed = /^[ "'(][ "').,]/.test(`${this.source[at - 1]}${this.source[at + tag.length]}`);
    if (isNamed && !this.inTable) return this.text(tag);
    return { type: 'text', pieces: this.substitute(tag, '\n') };
  }

  private prose(raw: string): Node {
    const pieces = raw.split(ENTITY).flatMap((part, at) => {
      const character = at % 2 === 1 ? characterOf(part) : undefined;
      return character ? this.substitute(part, character) : this.pieces(part);
    });
    return { type: 'text', pieces };
  }

  /** Shows `text` in place of `raw`, under the mark in which `raw` begins. */
  private substitute(raw: string, text: string): Piece[] {
    return [{ ...this.pieces(raw)[0], text }];
  }

  private text(text: string): Node {
    return { type: 'text', pieces: this.pieces(text) };
  }

  private pieces(text: string): Piece[] {
    return this.cursor
      .take(text)
      .flatMap((segment) => cut(segment.text, segment.start, this.marks));
  }
}

/** Text, with its offset in the source. */
interface Segment {
  text: string;
  start: number;
}

/**
 * Finds where lexed text came from, because marked keeps no offsets. Marked drops quote marks and
 * indentation and rewrites white space, but leaves all other characters in their order.
 */
class SourceCursor {
  position = 0;
  private readonly source: string;

  constructor(source: string) {
    this.source = source;
  }

  /** Moves past `text`, and returns it in segments that are each contiguous in the source. */
  take(text: string): Segment[] {
    if (this.source.startsWith(text, this.position)) {
      this.position += text.length;
      return [{ text, start: this.position - text.length }];
    }
    const segments: Segment[] = [];
    for (const character of text) {
      const start = this.find(character);
      if (start >= 0) this.position = start + character.length;
      const last = segments.at(-1);
      if (start >= 0 && last && last.start + last.text.length === start) last.text += character;
      else segments.push({ text: character, start: start >= 0 ? start : this.position });
    }
    return segments;
  }

  private find(character: string): number {
    if (this.source[this.position] === character) return this.position;
    return /\s/.test(character) ? -1 : this.source.indexOf(character, this.position);
  }
}
