import type { Lexeme, Operator } from './lexer.ts';
import { hasUnitWords, isMeasure, type Quantity } from './quantity.ts';

/** One way to interpret an expression. People and models are loose about all four choices. */
interface Interpretation {
  /** Reads 5 + 3 * 2 as 16. */
  leftToRight: boolean;
  /** Reads 6 / 1/2 as 12. */
  tightFractions: boolean;
  /** Reads 20% as 20. */
  barePercent: boolean;
  /** Reads 1/2 of 8 + 2 as 5, the square root of 9 + 16 as 5, and 6 / 2(1 + 2) as 1. */
  grouped: boolean;
}

export const INTERPRETATIONS: Interpretation[] = Array.from({ length: 16 }, (_, bits) => ({
  leftToRight: (bits & 1) > 0,
  tightFractions: (bits & 2) === 0,
  barePercent: (bits & 4) > 0,
  grouped: (bits & 8) > 0,
}));

export const [STRICT] = INTERPRETATIONS;

const PRECEDENCE = { sum: 0, product: 1, fraction: 2, beside: 3, power: 4 };

const multiply = (a: number, b: number): number => a * b;
const APPLY: Record<Operator, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': multiply,
  '/': (a, b) => a / b,
  '^': (a, b) => a ** b,
  of: multiply,
  beside: multiply,
};

/**
 * Evaluates by precedence climbing. The result is NaN unless the lexemes are one whole expression.
 */
export function evaluate(lexemes: Lexeme[], interpretation: Interpretation): number {
  let next = 0;

  function operand(): number {
    const lexeme = lexemes.at(next++);
    if (lexeme?.kind === 'number') {
      // Writers differ on whether -3^2 is 9.
      const after = lexemes.at(next);
      if (lexeme.value < 0 && after?.kind === 'operator' && after.operator === '^') return NaN;
      return lexeme.percent && !interpretation.barePercent ? lexeme.value / 100 : lexeme.value;
    }
    if (lexeme?.kind === 'root')
      return Math.sqrt(interpretation.grouped ? expression(0) : operand());
    if (lexeme?.kind !== 'open') return NaN;
    const value = expression(0);
    return lexemes.at(next++)?.kind === 'close' ? value : NaN;
  }

  function expression(minPrecedence: number): number {
    let value = operand();
    for (let lexeme = lexemes.at(next); lexeme?.kind === 'operator'; lexeme = lexemes.at(next)) {
      const { operator } = lexeme;
      const precedence = precedenceOf(lexeme, interpretation);
      if (precedence < minPrecedence) break;
      next++;
      const reach = operator === '^' ? precedence : precedence + 1;
      value = APPLY[operator](
        value,
        expression(operator === 'of' && interpretation.grouped ? 0 : reach),
      );
    }
    return value;
  }

  const value = expression(0);
  return next === lexemes.length ? value : NaN;
}

function precedenceOf(
  { operator, tight }: Lexeme & { kind: 'operator' },
  interpretation: Interpretation,
): number {
  if (operator === '^') return PRECEDENCE.power;
  if (operator === 'beside' && interpretation.grouped) return PRECEDENCE.beside;
  if (operator === 'of' || (operator === '/' && tight && interpretation.tightFractions)) {
    return PRECEDENCE.fraction;
  }
  const adds = operator === '+' || operator === '-';
  return interpretation.leftToRight || adds ? PRECEDENCE.sum : PRECEDENCE.product;
}

const MAX_LEXEMES = 80;

// Words that are part of a calculation, so that what follows them is only a piece of it.
const OPERATOR_WORD =
  /^(?:half|thirds?|quarters?|twice|double|triple|times|than|plus|minus|less|by|over|average|mean|root|square|cube|log|ln|sin|cos|tan|mod|negative|[b-hj-z])$/;
const PREPOSITION = /^(?:of|for|in|on|at|with|after|before|from|to|per|between|and|or|as|ages?)$/;

export function quantitiesIn(lexemes: Lexeme[]): Quantity[] {
  return lexemes.filter((lexeme) => lexeme.kind === 'number');
}

export function operatorsIn(lexemes: Lexeme[]): Operator[] {
  return lexemes.flatMap((lexeme) => (lexeme.kind === 'operator' ? [lexeme.operator] : []));
}

export function isTight(lexeme: Lexeme | undefined, operator: Operator): boolean {
  return lexeme?.kind === 'operator' && lexeme.operator === operator && lexeme.tight;
}

export function hasOperation(expression: Lexeme[]): boolean {
  return expression.some((lexeme) =>
    lexeme.kind === 'number' ? lexeme.fraction : lexeme.kind !== 'open' && lexeme.kind !== 'close',
  );
}

/** The expression that ends just before `end`, unless it is a piece of something larger. */
export function expressionBefore(lexemes: Lexeme[], end: number): Lexeme[] | null {
  let start = end;
  let depth = 0;
  let wantsOperand = true;
  for (; start > 0; start--) {
    if (end - start > MAX_LEXEMES) return null;
    const { kind } = lexemes[start - 1];
    if (wantsOperand && kind === 'close') depth++;
    else if (!wantsOperand && kind === 'open' && depth > 0) depth--;
    else if (kind === (wantsOperand ? 'number' : 'operator')) wantsOperand = !wantsOperand;
    else if (wantsOperand || kind !== 'root') break;
  }
  const isWhole = !wantsOperand && depth === 0 && standsAlone(lexemes, start);
  return isWhole ? lexemes.slice(start, end) : null;
}

/** The expression that begins at `start`, unless it runs on into something that is not arithmetic. */
export function expressionFrom(lexemes: Lexeme[], start: number): Lexeme[] | null {
  let end = start;
  let depth = 0;
  let wantsOperand = true;
  for (; end < lexemes.length; end++) {
    if (end - start > MAX_LEXEMES) return null;
    const { kind } = lexemes[end];
    if (wantsOperand && kind === 'open') depth++;
    else if (!wantsOperand && kind === 'close' && depth > 0) depth--;
    else if (kind === (wantsOperand ? 'number' : 'operator')) wantsOperand = !wantsOperand;
    else if (!wantsOperand || kind !== 'root') break;
  }
  const isWhole = !wantsOperand && depth === 0 && endsThere(lexemes, end);
  return isWhole ? lexemes.slice(start, end) : null;
}

/** As in "the price of 2 + 3 tickets", where the sentence is not about the expression. */
export function followsPreposition(lexemes: Lexeme[], start: number): boolean {
  return PREPOSITION.test(wordOf(lexemes[start - 1]));
}

function wordOf(lexeme: Lexeme | undefined): string {
  if (lexeme?.kind === 'number') return lexeme.units.at(-1) ?? '';
  return lexeme?.kind === 'word' ? lexeme.word : '';
}

function standsAlone(lexemes: Lexeme[], start: number): boolean {
  const [earlier, before] = [lexemes[start - 2], lexemes[start - 1]] as (Lexeme | undefined)[];
  const acts = (lexeme?: Lexeme): boolean => OPERATOR_WORD.test(wordOf(lexeme));
  if (!before || before.kind === 'break' || before.kind === 'relation') return true;
  if (before.kind === 'open') return earlier?.kind !== 'operator' && !acts(earlier);
  if (before.kind === 'number') {
    // "In 3 days Ann reads 4 + 5" starts afresh; "3 bags of 4 + 5" and "1 hour 5 + 5" do not.
    const goesOn = followsPreposition(lexemes, start) || isMeasure([wordOf(before)]);
    return before.units.length > (goesOn ? 3 : 2) && !acts(before) && earlier?.kind !== 'operator';
  }
  if (before.kind !== 'word') return false;
  // A word may hide the start of the expression, as in "25 pupils + his 1 teacher + 1".
  const lastSymbol = lexemes
    .slice(Math.max(0, start - 4), start)
    .findLast(({ kind }) => kind !== 'word');
  if (lastSymbol?.kind === 'operator') return false;
  return !acts(before) && !(before.word === 'of' && (acts(earlier) || earlier?.kind === 'close'));
}

function endsThere(lexemes: Lexeme[], end: number): boolean {
  const [last, after, later] = lexemes.slice(end - 1, end + 2) as (Lexeme | undefined)[];
  if (!after || ['break', 'close', 'relation'].includes(after.kind)) return true;
  if (last?.kind !== 'number') return false;
  // "= 12 (in 3 days)" ends the expression, but "= 12 (3 + 1)" and "= 12 x" do not.
  if (after.kind === 'open') return later?.kind === 'word' && later.word.length > 1;
  if (after.kind === 'number') return hasUnitWords(last);
  if (after.kind !== 'word') return false;
  return after.start !== last.end && (after.word.length > 1 || hasUnitWords(last));
}
