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
const DOLLARS = /^\$((?:[^\\$`\n]|\\.){1,1000})\$(?![A-Za-z\d])/;

const UNFINISHED = /[-+*/=,([{–]$/;
const COMMAND_OR_GROUP = /\\[A-Za-z]+|\{[^{}]*\}/g;
const WORD = /(?:^|\s)\p{L}{2,}[\s,.]|[\p{sc=Han}\p{sc=Hiragana}]/u;

/** The formula that `source` starts with, if it does. */
export function formulaAt(source: string): Formula | null {
  const display = DOUBLE_DOLLARS.exec(source) ?? BRACKETS.exec(source);
  const match = display ?? PARENTHESES.exec(source) ?? DOLLARS.exec(source);
  if (!match) return null;
  const [raw, body] = match;
  const tex = body.trim();
  const hasSingleDollars = !display && raw.startsWith('$');
  if (!tex || (hasSingleDollars && isBetweenPrices(body))) return null;
  return { raw, tex, display: display !== null };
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
