import { Lexer, Marked, type MarkedToken, type Token, type TokensList } from 'marked';
import cjkFriendly from 'marked-cjk-friendly';
import { formulaAt, maskProducts, type Formula } from './maths.ts';
import { tableAt } from './table.ts';

export type Lexeme = MarkedToken | ({ type: 'maths' } & Formula);

/** Text nested more deeply than this, or longer than this, is shown as it was written. */
const MAX_DEPTH = 24;
const MAX_LENGTH = 200_000;

function mathsAt(source: string): Lexeme | undefined {
  const formula = formulaAt(source);
  return formula ? { type: 'maths', ...formula } : undefined;
}

/** With the line's own end, or the break would be doubled. */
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
 * read a line "- b" of the formula as a list. Null where no formula runs on.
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
      name: 'runOn',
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
