// Lexes Markdown as models write it: GFM with TeX formulae, lenient tables, and no HTML.
import { Lexer, Marked, type MarkedToken, type Token, type Tokens, type TokensList } from 'marked';
import cjkFriendly from 'marked-cjk-friendly';

export interface Formula {
  /** The source, delimiters included. */
  raw: string;
  tex: string;
  display: boolean;
}

// Each body ends at the next delimiter of its kind, so unclosed ones cannot make a scan quadratic.
const DOUBLE_DOLLARS = /^\$\$((?:[^\\$]|\\[^]){1,4000})\$\$(?!\d)/;
const BRACKETS = /^\\\[((?:[^\\]|\\[^[\]]){1,4000})\\\]/;
const PARENTHESES = /^\\\(((?:[^\\]|\\[^()]){1,4000})\\\)/;
const DOLLARS = /^\$((?:[^\\$`\n]|\\.){1,1000})\$(?!\d)/;
// Models write these environments with no delimiters around them.
const ENVIRONMENT =
  /^(\\begin\{((?:align(?:at|ed)?|equation|gather(?:ed)?|split|array|d?cases|[pbBvV]?matrix)\*?)\}(?:(?!\\begin\{\2\})[^]){1,4000}?\\end\{\2\})/;
const COMMAND = /^\\(?:boxed|[dt]?frac|sqrt)(?=\{)/;
const MAX_COMMAND_LENGTH = 1000;
/** A formula that letters may follow directly: "$n$th" is one, but "$HOME$USER" is not. */
const SYMBOL = /^(?:[A-Za-z]|\d+|\S*[\\^+(]\S*|[A-Za-z]_\S{1,5}|[A-Za-z]-\d)$/;

const UNFINISHED = /[-+*/=,([{–]$/;
const COMMAND_OR_GROUP = /\\[A-Za-z]+|\{[^{}]*\}/g;
const WORD = /(?:^|\s)\p{L}{2,}[\s,.]|[\p{sc=Han}\p{sc=Hiragana}]/u;

/** The formula that `source` starts with, if it does. */
export function formulaAt(source: string): Formula | null {
  if (COMMAND.test(source)) return commandAt(source);
  const display = DOUBLE_DOLLARS.exec(source) ?? BRACKETS.exec(source) ?? ENVIRONMENT.exec(source);
  const match = display ?? PARENTHESES.exec(source) ?? DOLLARS.exec(source);
  if (!match) return null;
  const [raw, body] = match;
  const tex = body.trim();
  const hasSingleDollars = !display && raw.startsWith('$');
  if (!tex || (hasSingleDollars && isBetweenPrices(body))) return null;
  const isFollowedByLetter = /[A-Za-z]/.test(source.charAt(raw.length));
  if (hasSingleDollars && isFollowedByLetter && !SYMBOL.test(body)) return null;
  return { raw, tex, display: display !== null };
}

/** A command, up to the brace that closes its last argument. */
function commandAt(source: string): Formula | null {
  let depth = 0;
  for (const { 0: mark, index } of source.slice(0, MAX_COMMAND_LENGTH).matchAll(/\\.|[{}\n]/g)) {
    if (mark === '\n') break;
    if (mark === '{') depth++;
    if (mark !== '}' || --depth > 0 || source[index + 1] === '{') continue;
    const raw = source.slice(0, index + 1);
    // Outside a formula, the writer means money and per cent, not TeX's uses of these signs.
    return { raw, tex: raw.replace(/(?<!\\)[$%]/g, '\\$&'), display: false };
  }
  return null;
}

/** Whether the text between two dollar signs merely leads from one price to the next. */
function isBetweenPrices(body: string): boolean {
  const padded = body.startsWith(' ');
  if (padded !== body.endsWith(' ') || UNFINISHED.test(body.trim())) return true;
  return (padded || /^\d/.test(body)) && WORD.test(body.replace(COMMAND_OR_GROUP, ''));
}

const PRODUCT = /(?<=[A-Za-z\d)\]%])(?:\*(?=[A-Za-z\d($]|[-.]\d)|\*\*(?=-?\d))/g;

/** Hides the stars of 2*3*4 and 2**8, which Markdown would take for emphasis. Keeps the length. */
function maskProducts(source: string): string {
  return source.replace(PRODUCT, (stars) => 'x'.repeat(stars.length));
}

const ALIGNMENTS: Record<string, Tokens.TableCell['align']> = {
  ':-': 'left',
  '-:': 'right',
  ':-:': 'center',
};
const MAX_PADDED_CELLS = 100;
const CODE_SPAN = /^(`{1,3})[^`].{0,1000}?\1/;

/**
 * The table that GFM's rule matched. GFM cuts a row at every bar, even in code or a formula, and
 * drops the cells past the header's last; models write both, so here neither loses text.
 */
function tableAt(raw: string, inline: (text: string) => Token[]): Tokens.Table | undefined {
  const [top, rule = '', ...lines] = raw.trimEnd().split('\n');
  // Without a bar or a colon, the second line underlines a heading.
  if (!/[:|]/.test(rule)) return undefined;
  const align = split(rule, false).map((cell) => ALIGNMENTS[cell.replace(/-+/, '-')] ?? null);
  const [header, ...rows] = [top, ...lines].map((line) => {
    // A row that fits as it stands is not searched, as two prices can look like a formula.
    const plain = split(line, false);
    return plain.length > align.length ? split(line, true) : plain;
  });
  if (header.length !== align.length) return undefined;
  const widest = rows.reduce((most, { length }) => Math.max(most, length), header.length);
  const cellsOf = (texts: string[], isHeader: boolean): Tokens.TableCell[] =>
    Array.from({ length: Math.max(texts.length, Math.min(widest, MAX_PADDED_CELLS)) }, (_, at) => {
      const text = texts[at] ?? '';
      return { text, tokens: inline(text), header: isHeader, align: align[at] ?? null };
    });
  const head = cellsOf(header, true);
  return { type: 'table', raw, align, header: head, rows: rows.map((row) => cellsOf(row, false)) };
}

function split(line: string, keepsSpans: boolean): string[] {
  const row = line.trim();
  const cells = [''];
  for (let at = 0; at < row.length;) {
    const piece = pieceAt(row.slice(at), keepsSpans);
    at += piece.length;
    if (piece === '|') cells.push('');
    else cells[cells.length - 1] += unescapeBars(piece);
  }
  if (row.startsWith('|')) cells.shift();
  if (cells.at(-1) === '') cells.pop();
  return cells.map((cell) => cell.trim());
}

/** A span of code, a formula, an escape or one character. */
function pieceAt(rest: string, keepsSpans: boolean): string {
  if (!'`$\\'.includes(rest[0])) return rest[0];
  const span = CODE_SPAN.exec(rest)?.[0] ?? formulaAt(rest)?.raw;
  if (span && (keepsSpans || !/(?<!\\)\|/.test(span))) return span;
  return rest.slice(0, rest[0] === '\\' ? 2 : 1);
}

/** In a formula, a pair of `\|` is TeX's norm. A lone one was escaped for the table's sake. */
function unescapeBars(piece: string): string {
  const isNorm = piece[0] !== '`' && piece.split('\\|').length % 2 === 1;
  return isNorm ? piece : piece.replaceAll('\\|', '|');
}

export type Lexeme = MarkedToken | ({ type: 'maths' } & Formula);

/** Text nested more deeply than this, or longer than this, is shown as it was written. */
const MAX_DEPTH = 24;
const MAX_LENGTH = 200_000;

function mathsAt(source: string): Lexeme | undefined {
  const formula = formulaAt(source);
  return formula ? { type: 'maths', ...formula } : undefined;
}

/** This includes a newline that follows, or the break would be doubled. */
const LINE_BREAK = /^<br ?\/?>\n?/i;
const OTHER_BLOCK =
  /^(?: {4}|\t| {0,3}(?:[>|]|#{1,6} |```|~~~|[-*_]{3,}\n|(?:[-*+]|\d{1,9}[.)])\s))/;
const CODE_OR_DISPLAY = /`[^`\n]*`|\$\$|\\\[|\\begin\{/g;
const BOLD_LABEL_END = /[:.!?)](?=\*\*[\p{L}\d])(?<=(?:^|\s)\*\*[\p{L}\d][^*\n]{0,200})/gu;

/** Markdown would leave "**Note:**text" raw, as its stars stand between punctuation and a letter. */
function mask(source: string): string {
  return maskProducts(source).replace(BOLD_LABEL_END, 'x');
}

/**
 * The text that `rule` matches, and the rest of any formula that opens in it: the block rules would
 * read a line "- b" of the formula as a list. Null if no formula crosses its end.
 */
function throughFormula(source: string, rule: RegExp): string | null {
  if (OTHER_BLOCK.test(source)) return null;
  const text = rule.exec(source)?.[0] ?? '';
  let end = 0;
  for (const { 0: opening, index } of text.matchAll(CODE_OR_DISPLAY)) {
    const raw = index >= end && opening[0] !== '`' ? formulaAt(source.slice(index))?.raw : '';
    // Two stray "$$" must not swallow the paragraphs between them.
    const isStray = raw?.includes('\n\n') && opening === '$$' && raw[2] !== '\n';
    if (raw && !isStray) end = index + raw.length;
  }
  if (end <= text.length) return null;
  const lineEnd = source.indexOf('\n', end);
  return lineEnd < 0 ? source : source.slice(0, lineEnd);
}

// In marked's overrides, `undefined` means "no match" and `false` means "use the usual rule".
const { defaults: dialect } = new Marked(cjkFriendly(), {
  gfm: true,
  hooks: { emStrongMask: mask },
  tokenizer: {
    html: () => undefined,
    tag(source) {
      const raw = LINE_BREAK.exec(source)?.[0];
      return raw
        ? { type: 'html', raw, text: raw, inLink: false, inRawBlock: false, block: false }
        : undefined;
    },
    table(source) {
      // The first two lines are tried alone, as the rule would scan all that follows them.
      const opensTable = tableAt(/^.*\n.*/.exec(source)?.[0] ?? '\n', () => []);
      const raw = opensTable && this.rules.block.table.exec(source)?.[0];
      return raw ? tableAt(raw, (text) => this.lexer.inline(text)) : undefined;
    },
    // A link definition would hide a line of the answer.
    def: () => undefined,
    del: (source) => (source.startsWith('~~') ? false : undefined),
    emStrong: (source, masked) => (masked.at(-source.length) === source[0] ? false : undefined),
    // The first dash of a streaming list must not turn the line above it into a heading.
    lheading(source) {
      // By the pattern alone: the usual rule queues its text, even if its token is then dropped.
      const heading = this.rules.block.lheading.exec(source)?.[0] ?? '';
      return /^[-=]{3}/.test(heading.trimEnd().slice(-3)) ? false : undefined;
    },
  },
  extensions: [
    {
      name: 'maths',
      level: 'inline',
      start: (source) => source.indexOf('$'),
      tokenizer: mathsAt,
    },
    {
      name: 'multilineFormula',
      level: 'block',
      tokenizer(source) {
        const { top } = this.lexer.state;
        const raw = throughFormula(source, Lexer.rules.block.gfm[top ? 'paragraph' : 'text']);
        if (!raw) return undefined;
        return { type: top ? 'paragraph' : 'text', raw, text: raw, tokens: this.lexer.inline(raw) };
      },
    },
  ],
});

const literal = (text: string): Lexeme => ({ type: 'text', raw: text, text });

class ShallowLexer extends Lexer {
  private depth = 0;

  override blockTokens(source: string, tokens: Token[] = [], clipped?: boolean): TokensList {
    const read = (): Token[] => super.blockTokens(source, tokens, clipped);
    return this.descend(source, tokens, read) as TokensList;
  }

  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    return this.descend(source, tokens, () => super.inlineTokens(source, tokens));
  }

  private descend(source: string, tokens: Token[], read: () => Token[]): Token[] {
    if (++this.depth > MAX_DEPTH) tokens.push(literal(source));
    else read();
    this.depth--;
    return tokens;
  }
}

/** GFM as models write it: with maths, and with no HTML but `<br>`. */
export function lex(source: string): Lexeme[] {
  if (source.length > MAX_LENGTH) return [literal(source)];
  return new ShallowLexer(dialect).lex(source) as Lexeme[];
}
