import { FUNCTION_NAMES } from './notation.ts';

export type Operation =
  (typeof FUNCTION_NAMES)[number] | '+' | '-' | '*' | '/' | '^' | '!' | 'root' | 'binom';

/** A number, the name of a variable or constant, or an operation. */
export type Expression =
  number | bigint | string | { operation: Operation; operands: Expression[] };

const TOKEN = /\\[a-zA-Z]+|\d+(?:\.\d+)?(?:e-?\d+)?|\.\d+|[a-zA-Z](?:_(?:\w|\{\w+\}))?|\S/g;
const NAME = /^(?:[a-zA-Z]|\\(?:pi|alpha|beta|gamma|delta|theta|lambda|mu|sigma|phi|omega)$)/;
const NUMERAL = /^\.?\d/;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

class Unreadable extends Error {}

/** Reads text that `normalise` has been over; null if it is not one expression. */
export function parseExpression(text: string): Expression | null {
  const explicit = text
    .replace(/(\\(?:frac|binom)) ?(\d) ?(\d)/g, '$1{$2}{$3}')
    .replace(/(?<![\d.^/_])(\d+) ?\\frac ?\{(\d+)\} ?\{(\d+)\}/g, '($1+$2/$3)')
    .replace(/(?<![\d.^/_])(\d+) (\d+)\/(\d+)/g, '($1+$2/$3)');
  try {
    return new Reader(explicit.match(TOKEN) ?? []).whole();
  } catch (error) {
    if (error instanceof Unreadable) return null;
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

class Reader {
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
      else throw new Unreadable();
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
    if (!name) throw new Unreadable();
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
