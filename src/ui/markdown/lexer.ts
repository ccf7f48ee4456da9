import { Lexer, Marked, type MarkedToken, type Token, type TokensList } from 'marked';
import { formulaAt, maskProducts, type Formula } from './maths.ts';

export type Lexeme = MarkedToken | ({ type: 'maths' } & Formula);

/** Text nested more deeply than this, or longer than this, is shown as it was written. */
const MAX_DEPTH = 24;
const MAX_LENGTH = 200_000;

function mathsAt(source: string): Lexeme | undefined {
  const formula = formulaAt(source);
  return formula ? { type: 'maths', ...formula } : undefined;
}

// In marked's overrides, `undefined` means "no match" and `false` means "use the usual rule".
const { defaults: dialect } = new Marked({
  gfm: true,
  hooks: { emStrongMask: maskProducts },
  tokenizer: {
    html: () => undefined,
    tag: () => undefined,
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
      // Taken before the block rules, which would read a line "+ 2x" as a list.
      name: 'maths',
      level: 'block',
      start: (source) => source.search(/(?<=\n)(?:\$\$|\\\[)\n/),
      tokenizer: (source) => (/^(?:\$\$|\\\[)\n/.test(source) ? mathsAt(source) : undefined),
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

/** GFM as models write it: with maths, and with no HTML. */
export function lex(source: string): Lexeme[] {
  if (source.length > MAX_LENGTH) return [literal(source)];
  return new ShallowLexer(dialect).lex(source) as Lexeme[];
}
