// Parses text that `normalise` has rewritten: first into the shape of an answer, and then each leaf
// into an expression tree.
import { FUNCTION_NAMES, splitOutside } from './notation.ts';

/** The shape of an answer. Its leaves stay text, since not all of them are expressions. */
export type Answer =
  | { kind: 'single'; text: string }
  | { kind: 'equation'; left: string; right: Answer }
  /** Tuples, intervals, vectors and the rows of a matrix. */
  | { kind: 'ordered'; brackets: string; members: Answer[] }
  /** Sets, lists of solutions and unions of intervals. */
  | { kind: 'unordered'; members: Answer[] };

const LIST_SEPARATOR = /,? ?\b(?:and|or)\b|[,;∪]/;
const MATRIX = /^[([]? ?\\begin\{(?:[pb]?matrix|array\}\{\w+)\}(.*)\\end\{\w+\} ?[)\]]?$/;
const VARIABLE = /^(?:[a-zA-Z]|\\theta)$/;
const UNIT =
  /(?<=[\d})]|\\pi) ?(?:(?<= )(?:[a-zA-Z]{3,}|[cmk]m|[km]g|ml|ft|in|sq)\b\.? ?)+(?:\^\{?[23]\}?)?$/;

export function parseAnswer(text: string): Answer {
  const parts = splitOutside(text, LIST_SEPARATOR).filter(Boolean);
  if (parts.length > 1) return listOf(parts.map(parseAnswer));
  const sides = splitOutside(withoutApproximation(text), /[=∈≈]/).filter(Boolean);
  if (sides.length > 1) {
    return { kind: 'equation', left: sides[0], right: parseAnswer(sides[sides.length - 1]) };
  }
  const [value = ''] = sides;
  return (
    parseMatrix(value) ??
    parseBracketed(value) ??
    parseInequality(value) ??
    parseSigns(value) ?? { kind: 'single', text: value.replace(UNIT, '') }
  );
}

/** In "x = √2 ≈ 1.41" the exact value is the answer. */
function withoutApproximation(text: string): string {
  const [exact] = text.split('≈');
  return /\d|\\pi/.test(exact) ? exact : text;
}

function listOf(members: Answer[]): Answer {
  const equations = members.filter((member) => member.kind === 'equation');
  const names = new Set(equations.map(({ left }) => left).filter((left) => VARIABLE.test(left)));
  if (names.size > 1 && names.size === members.length) {
    // "y = 3, x = 2" is the point (2, 3).
    return ordered(
      '()',
      equations.sort((a, b) => (a.left < b.left ? -1 : 1)),
    );
  }
  return { kind: 'unordered', members: members.flatMap(membersOf) };
}

/** The solutions that an answer offers: "x = ±2" offers two, and "3" offers itself. */
export function membersOf(answer: Answer): Answer[] {
  if (answer.kind === 'unordered') return answer.members;
  if (answer.kind !== 'equation') return [answer];
  return membersOf(answer.right).map((right) => ({ ...answer, right }));
}

function ordered(brackets: string, members: Answer[]): Answer {
  return { kind: 'ordered', brackets, members };
}

/** A single row or column reads as a tuple. */
function parseMatrix(text: string): Answer | null {
  const body = MATRIX.exec(text)?.[1];
  if (body === undefined) return null;
  const rows = splitOutside(body, /;/)
    .filter(Boolean)
    .map((row) => splitOutside(row, /&/).map(parseAnswer));
  const isVector = rows.length === 1 || rows.every((row) => row.length === 1);
  return ordered('matrix', isVector ? rows.flat() : rows.map((row) => ordered('matrix', row)));
}

function parseBracketed(text: string): Answer | null {
  const [, open, inside, close] = /^(\\?\{|[([])(.*?)(\\?\}|[)\]])$/.exec(text) ?? [];
  if (!open || !staysOpen(inside)) return null;
  const members = splitOutside(inside, /,/).filter(Boolean);
  if (open.endsWith('{')) return listOf(members.map(parseAnswer));
  return members.length > 1 ? ordered(open + close, members.map(parseAnswer)) : null;
}

/** False for the inside of (a)(b), where the first bracket closes early. */
function staysOpen(inside: string): boolean {
  let depth = 0;
  return [...inside].every(
    (mark) => (depth += Number('([{'.includes(mark)) - Number(')]}'.includes(mark))) >= 0,
  );
}

/** "x > 2" and "1 ≤ x < 4" read as the intervals that they describe. */
function parseInequality(text: string): Answer | null {
  const terms = splitOutside(text, /[<>≤≥]/);
  const signs: string[] = text.match(/[<>≤≥]/g) ?? [];
  if (terms.length < 2 || signs.length !== terms.length - 1) return null;
  if (signs.every((sign) => '>≥'.includes(sign))) {
    terms.reverse();
    signs.reverse();
  } else if (!signs.every((sign) => '<≤'.includes(sign))) return null;
  const at = terms.length === 3 ? 1 : terms.findIndex((term) => VARIABLE.test(term));
  if (terms.length > 3 || !VARIABLE.test(terms[at] ?? '')) return null;
  const isClosed = (sign?: string): boolean => sign === '≤' || sign === '≥';
  const brackets = (isClosed(signs[at - 1]) ? '[' : '(') + (isClosed(signs[at]) ? ']' : ')');
  const ends = [terms[at - 1] ?? '-∞', terms[at + 1] ?? '∞'].map(parseAnswer);
  return { kind: 'equation', left: terms[at], right: ordered(brackets, ends) };
}

function parseSigns(text: string): Answer | null {
  if (!text.includes('±')) return null;
  const choose = (upper: string, lower: string): Answer =>
    parseAnswer(text.replaceAll('±', upper).replaceAll('∓', lower));
  return listOf([choose('+', '-'), choose('-', '+')]);
}

export type Operation =
  (typeof FUNCTION_NAMES)[number] | '+' | '-' | '*' | '/' | '^' | '!' | 'root' | 'binom';

/** A number, the name of a variable or constant, or an operation. */
export type Expression =
  number | bigint | string | { operation: Operation; operands: Expression[] };

const TOKEN = /\\[a-zA-Z]+|\d+(?:\.\d+)?(?:e-?\d+)?|\.\d+|[a-zA-Z](?:_(?:\w|\{\w+\}))?|\S/g;
const NAME = /^(?:[a-zA-Z]|\\(?:pi|alpha|beta|gamma|delta|theta|lambda|mu|sigma|phi|omega)$)/;
const NUMERAL = /^\.?\d/;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

class ParseError extends Error {}

/** Returns null if the text is not one expression. */
export function parseExpression(text: string): Expression | null {
  const explicit = text
    .replace(/(\\(?:frac|binom)) ?(\d) ?(\d)/g, '$1{$2}{$3}')
    .replace(/(?<![\d.^/_])(\d+) ?\\frac ?\{(\d+)\} ?\{(\d+)\}/g, '($1+$2/$3)')
    .replace(/(?<![\d.^/_])(\d+) (\d+)\/(\d+)/g, '($1+$2/$3)');
  try {
    return new Parser(explicit.match(TOKEN) ?? []).whole();
  } catch (error) {
    if (error instanceof ParseError) return null;
    throw error;
  }
}

export function apply(operation: Operation, ...operands: Expression[]): Expression {
  return { operation, operands };
}

/** Keeps the digits that floating point would lose. */
function numeralOf(token: string): Expression {
  const [digits, exponent] = token.split('e');
  if (exponent) return apply('*', numeralOf(digits), apply('^', 10, Number(exponent)));
  if (token.length <= 15) return Number(token);
  const [whole, decimals = ''] = token.split('.');
  return apply('/', BigInt(whole + decimals), 10n ** BigInt(decimals.length));
}

function functionOf(token: string): Operation | undefined {
  return FUNCTION_NAMES.find((name) => token === `\\${name}`);
}

class Parser {
  private readonly tokens: string[];
  private position = 0;
  private insideBars = false;

  constructor(tokens: string[]) {
    this.tokens = tokens;
  }

  whole(): Expression {
    return this.closedBy('');
  }

  private get next(): string {
    return this.tokens[this.position] ?? '';
  }

  private take(token: string): boolean {
    if (this.next !== token) return false;
    this.position++;
    return true;
  }

  private closedBy(closer: string): Expression {
    const wasInsideBars = this.insideBars;
    this.insideBars = closer === '|';
    let sum = this.product();
    while (!this.take(closer)) {
      if (this.take('+')) sum = apply('+', sum, this.product());
      else if (this.take('-')) sum = apply('-', sum, this.product());
      else throw new ParseError();
    }
    this.insideBars = wasInsideBars;
    return sum;
  }

  private product(): Expression {
    let product = this.signed();
    for (;;) {
      if (this.take('/')) product = apply('/', product, this.signed());
      else if (this.take('*') || this.factorFollows()) product = apply('*', product, this.signed());
      else return product;
    }
  }

  private factorFollows(): boolean {
    if (this.next === '|') return !this.insideBars;
    if (NUMERAL.test(this.next)) return /^[)}!]|^\\/.test(this.tokens[this.position - 1]);
    return /^[a-zA-Z([{\\]/.test(this.next);
  }

  private signed(): Expression {
    if (this.take('-')) return apply('-', 0, this.signed());
    if (this.take('+')) return this.signed();
    let base = this.atom();
    if (this.take('!')) base = apply('!', base);
    return this.take('^') ? apply('^', base, this.signed()) : base;
  }

  private atom(): Expression {
    const token = this.next;
    this.position++;
    if (NUMERAL.test(token)) return numeralOf(token);
    if (NAME.test(token)) return token.replace(/[\\{}]/g, '');
    if (token in CLOSERS) return this.closedBy(CLOSERS[token]);
    if (token === '|') return apply('abs', this.closedBy('|'));
    if (token === '\\frac') return apply('/', this.atom(), this.atom());
    if (token === '\\binom') return apply('binom', this.atom(), this.atom());
    if (token === '\\sqrt') {
      const degree = this.take('[') ? this.closedBy(']') : 2;
      return apply('root', this.atom(), degree);
    }
    const name = functionOf(token);
    if (!name) throw new ParseError();
    return this.call(name);
  }

  /** As in \sin(x), \sin 2x, \sin^2 x and \log_2 8. */
  private call(name: Operation): Expression {
    const base = name === 'log' && this.take('_') ? this.atom() : null;
    const power = this.take('^') ? this.atom() : 1;
    const bracketed = this.next in CLOSERS;
    let argument = bracketed ? this.atom() : this.signed();
    while (!bracketed && NAME.test(this.next)) argument = apply('*', argument, this.signed());
    const inverse =
      typeof power === 'object' && power.operation === '-' && power.operands.join() === '0,1';
    const arc = inverse && functionOf(`\\arc${name}`);
    if (arc) return apply(arc, argument);
    const value =
      base === null ? apply(name, argument) : apply('/', apply('ln', argument), apply('ln', base));
    return apply('^', value, power);
  }
}
