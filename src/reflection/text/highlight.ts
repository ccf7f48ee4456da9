import {
  createCssVariablesTheme,
  createHighlighterCore,
  type GrammarState,
  type LanguageInput,
  type ThemedToken,
} from 'shiki/core';
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript';

export interface Colour {
  start: number;
  end: number;
  css: string | undefined;
}

type Highlighter = (code: string) => Colour[];

const GRAMMARS: [names: string[], grammar: LanguageInput][] = [
  [['python', 'py'], () => import('shiki/langs/python.mjs')],
  [['tsx', 'typescript', 'ts', 'javascript', 'js', 'jsx'], () => import('shiki/langs/tsx.mjs')],
  [['json', 'jsonc'], () => import('shiki/langs/json.mjs')],
  [['bash', 'sh', 'shell', 'zsh'], () => import('shiki/langs/shellscript.mjs')],
  [['sql', 'sqlite'], () => import('shiki/langs/sql.mjs')],
  [['html', 'xml', 'svg'], () => import('shiki/langs/html.mjs')],
  [['css'], () => import('shiki/langs/css.mjs')],
  [['c', 'cpp', 'c++'], () => import('shiki/langs/c.mjs')],
  [['csharp', 'cs', 'c#'], () => import('shiki/langs/csharp.mjs')],
  [['java'], () => import('shiki/langs/java.mjs')],
  [['go', 'golang'], () => import('shiki/langs/go.mjs')],
  [['rust', 'rs'], () => import('shiki/langs/rust.mjs')],
  [['yaml', 'yml'], () => import('shiki/langs/yaml.mjs')],
];

/** Code past these limits stays plain. */
const MAX_LINES = 2000;
const MAX_LINE_LENGTH = 500;

// The colours are CSS variables, so one pass serves both light and dark.
const theme = createCssVariablesTheme({ name: 'page', variablePrefix: '--code-' });
const ready = createHighlighterCore({
  themes: [theme],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
});

const highlighters = new Map<LanguageInput, Promise<Highlighter | null>>();

/** The syntax colours of some code, or undefined if its language is unknown. */
export async function colour(language: string, code: string): Promise<Colour[] | undefined> {
  const [, grammar] = grammarOf(language) ?? [];
  if (!grammar) return undefined;
  if (!highlighters.has(grammar)) highlighters.set(grammar, highlighterFor(language));
  return (await highlighters.get(grammar))?.(code);
}

function grammarOf(language: string): (typeof GRAMMARS)[number] | undefined {
  return GRAMMARS.find(([names]) => names.includes(language.toLowerCase()));
}

/** A highlighter for one language. It remembers its lines, so streaming costs only the last one. */
export async function highlighterFor(language: string): Promise<Highlighter | null> {
  const known = grammarOf(language);
  if (!known) return null;
  const [[lang], grammar] = known;
  const shiki = await ready;
  await shiki.loadLanguage(grammar);

  const lines: { text: string; tokens: ThemedToken[]; state?: GrammarState }[] = [];
  return (code) => {
    let lineStart = 0;
    return code.split('\n', MAX_LINES).flatMap((text, index) => {
      if (lines[index]?.text !== text) {
        const { tokens, grammarState } = shiki.codeToTokens(text, {
          lang,
          theme: 'page',
          grammarState: lines[index - 1]?.state,
          tokenizeMaxLineLength: MAX_LINE_LENGTH,
        });
        lines.length = index;
        lines.push({ text, tokens: tokens[0], state: grammarState });
      }
      const colours = lines[index].tokens.map(({ offset, content, color }) => ({
        start: lineStart + offset,
        end: lineStart + offset + content.length,
        css: color,
      }));
      lineStart += text.length + 1;
      return colours;
    });
  };
}
