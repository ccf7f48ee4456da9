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
// Models write these with no delimiters round them.
const ENVIRONMENT =
  /^(\\begin\{((?:align(?:at|ed)?|equation|gather(?:ed)?|split|array|d?cases|[pbBvV]?matrix)\*?)\}(?:(?!\\begin\{\2\})[^]){1,4000}?\\end\{\2\})/;
const COMMAND = /^\\(?:boxed|[dt]?frac|sqrt)(?=\{)/;
const MAX_COMMAND_LENGTH = 1000;
/** What may have letters straight after it, as in "$n$th", where "$HOME$USER" may not. */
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
  if (hasSingleDollars && /[A-Za-z]/.test(source.charAt(raw.length)) && !SYMBOL.test(body))
    return null;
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
export function maskProducts(source: string): string {
  return source.replace(PRODUCT, (stars) => 'x'.repeat(stars.length));
}
