import type { Token } from 'marked';
import { lex, type Lexeme } from '../components/markdown/lexer.ts';

/** What the app shows as text, but another viewer may take for a tag, a link or the start of code. */
const LIVE = /<[a-z/!?]|!\[|\][(:]|`|~~~/gi;
const WEB_ADDRESS = /^https?:\/\//i;

/**
 * Markdown in which nothing runs, fetches or spills into what follows, in any viewer. A block that
 * might is kept word for word, as code.
 */
export function inertMarkdown(source: string): string {
  const blocks = lex(source).filter(({ type }) => type !== 'space');
  return blocks
    .map((block) => {
      // A reply that was cut off may have left its fence open.
      if (block.type === 'code') return fenced(block.text, /^[\w+#-]*/.exec(block.lang ?? '')![0]);
      const raw = block.raw.trimEnd();
      return liveSigns(raw) > harmlessSignsIn(block) ? fenced(raw, 'text') : raw;
    })
    .join('\n\n');
}

/** One line, with no sign that Markdown would act on. */
export function plainLine(text: string): string {
  const line = text.trim().replace(/\s+/g, ' ');
  // A web address just before a tag would swallow its backslash.
  return line.replace(/[\\`*_~#&[\]]/g, '\\$&').replaceAll('<', '&lt;');
}

function fenced(text: string, language: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

function liveSigns(text: string): number {
  return text.match(LIVE)?.length ?? 0;
}

/** Those that stand in code or make a link to the web, which every viewer reads as the app does. */
function harmlessSigns(lexemes: Token[]): number {
  return (lexemes as Lexeme[]).reduce((sum, lexeme) => sum + harmlessSignsIn(lexeme), 0);
}

function harmlessSignsIn(lexeme: Lexeme): number {
  switch (lexeme.type) {
    case 'codespan':
      // A tag at the start of a line would end the paragraph, and the span with it.
      return lexeme.raw.includes('\n') ? 0 : liveSigns(lexeme.raw);
    case 'code':
      return lexeme.codeBlockStyle === 'indented' ? 0 : liveSigns(lexeme.raw);
    case 'link':
      // Its one sign is "](" or "<h", unless it is a bare address.
      return (
        Number(/^[[<]/.test(lexeme.raw) && WEB_ADDRESS.test(lexeme.href)) +
        harmlessSigns(lexeme.tokens)
      );
    case 'list':
      return harmlessSigns(lexeme.items);
    case 'table':
      return harmlessSigns([lexeme.header, ...lexeme.rows].flat().flatMap(({ tokens }) => tokens));
    default:
      return harmlessSigns('tokens' in lexeme ? (lexeme.tokens ?? []) : []);
  }
}
