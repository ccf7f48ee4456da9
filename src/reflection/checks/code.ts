import type { ParserOptions } from '@babel/parser';
import { fencedBlocks, type FencedBlock } from '../text/markup.ts';
import type { Finding } from '../trace.ts';
import type { Subject } from './check.ts';

interface ParseError {
  offset: number;
  /** The parser's reason, where it gives one. */
  reason?: string;
}

interface Language {
  name: string;
  /** Matches code that is not meant to parse by itself. */
  fragment: RegExp;
  firstError(code: string): Promise<ParseError | null>;
}

const MAX_BLOCK_LENGTH = 50_000;
const MAX_BLOCKS = 50;
const MIN_QUOTED_LINE_LENGTH = 8;
// Dots that spread nothing and end no word, and names such as <your key>.
const PLACEHOLDER =
  /(?<![\w.])\.\.\.(?![\w$([{])|…|(?<![\w>])<[a-z]+(?:[ _-][a-z]+)*>(?![^\n]{0,200}<\/)/i;
const MARKED_AS_BROKEN = /(?:#|\/\/).{0,60}(?:error|wrong|invalid|incorrect|missing|❌)/i;

const CALLS_IT_BROKEN =
  /\b(?:wrong|incorrect|invalid|broken|buggy|malformed|bad|fails?|syntax ?error|pseudo-?code|syntax(?: is)?:|template|instead of|original)/i;
const CALLS_IT_FIXED = /\b(?:fix(?:ed|es)?|correct(?:ed)?|should be)\b/i;
const ASKS_FOR_BROKEN =
  /\b(?:with|has|contains?|containing|example of|causes?|raises?) (?:an? )?(?:syntax ?error|invalid|malformed|broken)/i;
const CONTEXT_LENGTH = 200;

/** Finds fenced JSON, Python, JavaScript and TypeScript that does not parse. Nothing is run. */
export async function checkCode({ question, answer }: Subject): Promise<Finding[]> {
  const blocks = fencedBlocks(answer)
    .slice(0, MAX_BLOCKS)
    .filter(({ closed, code }) => closed && code.trim() && code.length <= MAX_BLOCK_LENGTH)
    .filter(({ fenceStart }) => !isShownAsBroken(question, answer, fenceStart));
  return (await Promise.all(blocks.map((block) => checkBlock(block, question)))).flat();
}

async function checkBlock(block: FencedBlock, question: string): Promise<Finding[]> {
  const language = LANGUAGES.get(block.language || untaggedLanguage(block, question));
  const lines = block.code.trimEnd().split('\n');
  const code = `${dedented(lines).join('\n')}\n`;
  if (!language || PLACEHOLDER.test(code) || language.fragment.test(code)) return [];
  // A parser that will not load, or code nested past the stack's depth, is no fault of the answer.
  const error = await language.firstError(code).catch(() => null);
  if (!error) return [];

  const upToFault = code.slice(0, error.offset + 1).trimEnd();
  const at = upToFault.split('\n').length - 1;
  const line = lines[at].trim();
  const isQuoted = line.length >= MIN_QUOTED_LINE_LENGTH && question.includes(line);
  if (isQuoted || question.includes(block.code.trim())) return [];
  if (lines.slice(Math.max(0, at - 1), at + 1).some((near) => MARKED_AS_BROKEN.test(near)))
    return [];
  const lineStart = lines.slice(0, at).reduce((sum, { length }) => sum + length + 1, block.start);
  const start = lineStart + lines[at].indexOf(line);
  const reason = error.reason ? `: ${error.reason}` : '';
  const message = `The ${language.name} does not parse at line ${at + 1} of its block${reason}.`;
  return [{ check: 'code', message, start, end: start + line.length }];
}

/** A block with no tag is as often output, so it must both be asked for and open as Python does. */
function untaggedLanguage({ code }: FencedBlock, question: string): string {
  return /\bpython\b/i.test(question) && /^(?:def|class|import) \w/.test(code) ? 'python' : '';
}

/** A block inside a list, or a method lifted from its class, is indented as a whole. */
function dedented(lines: string[]): string[] {
  const indent = lines.find((line) => line.trim())!.search(/\S/);
  return lines.map((line) => line.slice(Math.min(indent, line.search(/\S|$/))).trimEnd());
}

/** Whether the code at `start` is shown as an example of a fault, or as an outline. */
export function isShownAsBroken(question: string, answer: string, start: number): boolean {
  const leadIn = answer
    .slice(Math.max(0, start - CONTEXT_LENGTH), start)
    .trimEnd()
    .split('\n')
    .at(-1)!;
  if (CALLS_IT_FIXED.test(leadIn)) return false;
  return CALLS_IT_BROKEN.test(leadIn) || ASKS_FOR_BROKEN.test(question.slice(0, CONTEXT_LENGTH));
}

const JSON_LANGUAGE: Language = {
  name: 'JSON',
  fragment: /^(?!\s*[[{])|\{\{/,
  async firstError(code) {
    const { visit, printParseErrorCode } = await import('jsonc-parser');
    const errors: ParseError[] = [];
    visit(code, {
      onError(errorCode, offset) {
        const reason = printParseErrorCode(errorCode).replace(/\B(?=[A-Z])/g, ' ');
        errors.push({ offset, reason: reason.toLowerCase() });
      },
    });
    // One value after another is JSON Lines, or a row of examples.
    return errors.length === 0 || errors[0].reason === 'end of file expected' ? null : errors[0];
  },
};

const PYTHON: Language = {
  name: 'Python',
  fragment: new RegExp(
    [
      // A session, a notebook or a shell.
      String.raw`(?:^|\n)[ \t]*(?:>>>|In \[|Traceback|[%!$]|(?:pip3?|python3?|conda) [-a-z])`,
      // The middle of a statement, a lone signature, or a body left to the reader.
      String.raw`^\s*(?:elif|else|except|finally|case|\.)|^\s*(?:def |class |@).*\n?$`,
      String.raw`:[ \t]*\n?$|(?:^|\n)( *)\S.*:(?: *#.*)?\n(?:\1 +#.*\n)+(?!\1 |\n+\1 )`,
      // Valid forms that the grammar lacks.
      String.raw`\byield *(?:[\n)#])|\bwith \(|\bcase [\w.]+\(|\b(?:return|yield|in) \*|, in\b|\blambda[^:\n]{0,80}\/`,
      // Python 2.
      String.raw`(?:^|\n|: )[ \t]*print ["'\w]`,
    ].join('|'),
  ),
  async firstError(code) {
    const { parser } = await import('@lezer/python');
    const cursor = parser.parse(code).cursor();
    do {
      if (cursor.type.isError) return { offset: cursor.from };
      // The grammar lets the end of the line close a string.
      if (cursor.name === 'String' && !/["']/.test(code[cursor.to - 1])) {
        return { offset: cursor.from, reason: 'a string is never closed' };
      }
    } while (cursor.next());
    return null;
  },
};

const SCRIPT_OPTIONS: ParserOptions = { sourceType: 'module', errorRecovery: true };
// What a snippet may have been lifted out of.
const SURROUNDINGS = [
  ['class A {', '}'],
  ['({', '})'],
  ['[', ']'],
  ['interface A {', '}'],
  ['switch (a) {', '}'],
  ['async function* a() {', '}'],
];

function script(name: string): Language {
  return {
    name,
    fragment: /^\s*(?:[.<}]|else\b|catch\b)|(?:^|\n)(?:[>$] |(?:npm|npx|yarn|node) [-a-z])/,
    async firstError(code) {
      const { parse } = await import('@babel/parser');
      const errorIn = (text: string, jsx: boolean): ParseError | null => {
        const plugins: ParserOptions['plugins'] = ['typescript', 'decorators-legacy'];
        try {
          // Most errors that Babel recovers from come from a snippet's lack of context.
          const { errors } = parse(text, {
            ...SCRIPT_OPTIONS,
            plugins: jsx ? [...plugins, 'jsx'] : plugins,
          });
          const missing = errors?.find(({ reasonCode }) => reasonCode === 'MissingSemicolon');
          return missing ? parseErrorOf(missing) : null;
        } catch (error) {
          if (error instanceof SyntaxError) return parseErrorOf(error);
          throw error;
        }
      };
      const error = errorIn(code, true);
      if (!error || !errorIn(code, false)) return null;
      const fitsInside = SURROUNDINGS.some(
        ([head, tail]) => !errorIn(`${head}${code}\n${tail}`, true),
      );
      return fitsInside ? null : error;
    },
  };
}

function parseErrorOf({ message, pos = 0 }: { message: string; pos?: number }): ParseError {
  const reason = message.replace(/\.? \(\d+:\d+\)$/, '');
  return { offset: pos, reason: reason[0].toLowerCase() + reason.slice(1) };
}

const named = (tags: string, language: Language): [string, Language][] =>
  tags.split(' ').map((tag) => [tag, language]);

/** The languages by the tag on their fence. Each parser is loaded when a block first needs it. */
const LANGUAGES = new Map([
  ...named('json', JSON_LANGUAGE),
  ...named('python python3 py', PYTHON),
  ...named('javascript js jsx mjs cjs', script('JavaScript')),
  ...named('typescript ts tsx', script('TypeScript')),
]);
