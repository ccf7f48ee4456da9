import {
  evaluate,
  expressionBefore,
  expressionFrom,
  followsPreposition,
  hasOperation,
  isTight,
  operatorsIn,
  quantitiesIn,
  STRICT,
} from './expression.ts';
import { lex, type Lexeme, type Relation } from './lexer.ts';
import { hasUnitWords, hidesAFactor, mixedUnits, shareOneUnit, type Quantity } from './quantity.ts';

const NAMES_A_RANGE = /^(?:ages?|aged|pages?|grades?|chapters?|levels?|sizes?|from|scores?)$/;
const NAMES_A_SCORE = /^(?:won|lost|wins?|winning|losing|beat|drew|score[ds]?)$/;

/** An arithmetic expression, and the result that the text gives for it. */
export interface Equation {
  expression: Lexeme[];
  result: Quantity;
  /** The whole right-hand side, if that is itself an expression, as in a chain of equations. */
  nextExpression?: Lexeme[];
  approximate?: boolean;
  /** The text may mean something else, so only a result near the true one counts as a mistake. */
  tentative?: boolean;
}

/** The equations in a text that can be judged without guessing. */
export function findEquations(text: string): Equation[] {
  const lexemes = lex(text);
  return lexemes.flatMap((lexeme, at) => {
    const equation =
      lexeme.kind === 'relation'
        ? statedAt(lexemes, at, lexeme.relation)
        : bracketedAt(lexemes, at);
    return equation ? withKnownUnits(equation) : [];
  });
}

function statedAt(lexemes: Lexeme[], at: number, relation: Relation): Equation | null {
  const left = expressionBefore(lexemes, at);
  const right = left && expressionFrom(lexemes, at + 1);
  if (!left || !right) return null;
  const start = at - left.length;
  const after = lexemes.at(at + 1 + right.length);
  const goesOn = after?.kind === 'relation' && after.relation !== 'says';
  if (!hasOperation(left)) {
    const opens = lexemes[start - 1]?.kind !== 'word' && lexemes[start - 1]?.kind !== 'relation';
    return relation === 'equals' && opens && !goesOn ? resultFirst(left, right) : null;
  }
  const equation = resultLast(left, right, goesOn);
  if (!equation || isRangeOrScore(equation, lexemes[start - 1])) return null;
  if (relation !== 'says') return { ...equation, approximate: relation === 'about' };
  return isUnambiguous(equation) && !followsPreposition(lexemes, start) ? equation : null;
}

function resultLast(expression: Lexeme[], right: Lexeme[], goesOn: boolean): Equation | null {
  const quantities = quantitiesIn(right);
  const [first, last] = [quantities[0], quantities.at(-1)!];
  if (right.length === 1) return { expression, result: first };
  const value = evaluate(right, STRICT);
  const whole = { ...last, value, start: first.start, decimals: 0 };
  if (right.length === 3 && isTight(right[1], '/') && first.decimals + last.decimals === 0) {
    const text = `${first.text}/${last.text}`;
    return { expression, result: { ...whole, text, fraction: true }, nextExpression: right };
  }
  if (!goesOn || first !== right[0] || !Number.isFinite(value)) return null;
  // "3*4 + 2 = 12 + 2 = 14" grows simpler, where "3 + 4 = 7 * 2 = 14" runs on.
  const simplifies = right.length < expression.length && last === right.at(-1);
  return {
    expression,
    result: simplifies ? whole : first,
    nextExpression: right,
    tentative: !simplifies,
  };
}

/** Recognises "Pages 10-20 = 11 pages", "1939 - 1945 = 6 years" and "winning 3-1 = 3 points". */
function isRangeOrScore({ expression, result }: Equation, before: Lexeme | undefined): boolean {
  if (expression.length !== 3 || operatorsIn(expression).join() !== '-' || result.value < 0)
    return false;
  const [low, high] = quantitiesIn(expression).map(({ value }) => value);
  const word = before?.kind === 'word' ? before.word : '';
  const tight = isTight(expression[1], '-');
  if (low >= high) return tight && NAMES_A_SCORE.test(word);
  return tight || NAMES_A_RANGE.test(word) || (low > 1000 && high < 2100 && hasUnitWords(result));
}

/** Reads "15 = 3 * 4 + 2", but not "1 box = 3 * 4". */
function resultFirst([result]: Lexeme[], expression: Lexeme[]): Equation | null {
  if (result.kind !== 'number' || result.percent || hasUnitWords(result)) return null;
  return expression.length > 1 && hasOperation(expression)
    ? { expression, result, tentative: true }
    : null;
}

/** Reads "8 apples (12 - 5)", but not a score or the range in "20 people (18 - 25)". */
function bracketedAt(lexemes: Lexeme[], at: number): Equation | null {
  const result = lexemes[at];
  if (result.kind !== 'number' || lexemes[at + 1]?.kind !== 'open') return null;
  const expression = expressionFrom(lexemes, at + 2);
  if (!expression || expression.length < 3 || expressionBefore(lexemes, at + 1)?.length !== 1)
    return null;
  const [close, after] = lexemes.slice(at + 2 + expression.length, at + 4 + expression.length);
  const ends = close?.kind === 'close' && (!after || ['break', 'word'].includes(after.kind));
  const isSpaced = !expression.some((lexeme) => isTight(lexeme, '-') || isTight(lexeme, '/'));
  return ends && isSpaced && !result.percent ? { expression, result, tentative: true } : null;
}

/**
 * Whether "is" means "equals", as in "7 times 8 is 54" but not in "3 + 4 pens is $14" or "9-5 is 8
 * hours".
 */
function isUnambiguous({ expression, result, nextExpression }: Equation): boolean {
  const operands = quantitiesIn(expression);
  const [unit] = operands.at(-1)!.units;
  if (nextExpression || expression.length === 1 || (unit && !result.units.includes(unit)))
    return false;
  if (expression.length === 3 && (isTight(expression[1], '-') || isTight(expression[1], '/')))
    return false;
  // "A 2x4 is 8 feet long."
  if (isTight(expression[1], '*') && hasUnitWords(result)) return false;
  // "Dividing 10 by 2 gives 2 groups of 5."
  return !operands.some(({ value, percent }) => value === result.value && !percent);
}

function withKnownUnits(equation: Equation): Equation[] {
  const { expression, result, nextExpression = [] } = equation;
  const operands = quantitiesIn([...expression, ...nextExpression]);
  const operators = operatorsIn(expression);
  const additions = operators.filter((operator) => operator === '+' || operator === '-').length;
  if (operands.some(({ otherValues, remainder }) => otherValues ?? remainder)) return [];
  // "$50 + 10%" means a tenth of the fifty.
  const percents = operands.filter(({ percent }) => percent).length;
  const addsPercent = additions > 0 && percents > 0 && percents < operands.length;
  if ((addsPercent && !operators.includes('of')) || namesAShare(equation)) return [];
  const all = [...operands, result];
  const onlyAdds = additions > 0 && additions === operators.length;
  if (all.some((quantity) => hidesAFactor(quantity, all)) && !(onlyAdds && shareOneUnit(all)))
    return [];
  const mixed = mixedUnits(all);
  if (mixed === 'none') return [equation];
  // "8 hours * 5 days" leaves out a "per day", and any conversion would change it many times over.
  return mixed === 'times' && additions === 0 ? [{ ...equation, tentative: true }] : [];
}

/** "2/5 = 12 hectares" is a share of some whole. */
function namesAShare({ expression, result }: Equation): boolean {
  const isFraction =
    expression.length === 1 || (expression.length === 3 && isTight(expression[1], '/'));
  if (!isFraction || result.percent || evaluate(expression, STRICT) >= 1) return false;
  return result.units.length > 0 || result.value > 1;
}
