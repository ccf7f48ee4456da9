import {
  evaluate,
  expressionBefore,
  expressionFrom,
  followsPreposition,
  isTight,
  needsWorking,
  operatorsIn,
  quantitiesIn,
  STRICT,
} from './expression.ts';
import { lex, type Lexeme, type Relation } from './lexer.ts';
import { hasUnitWords, hidesAFactor, mixedUnits, shareOneUnit, type Quantity } from './quantity.ts';

const NAMES_A_RANGE = /^(?:ages?|aged|pages?|grades?|chapters?|levels?|sizes?|from|scores?)$/;
const NAMES_A_SCORE = /^(?:won|lost|wins?|winning|losing|beat|drew|score[ds]?)$/;

/** Plain arithmetic, and what the text says that it comes to. */
export interface Sum {
  working: Lexeme[];
  result: Quantity;
  /** The whole side that holds the result, where that is itself a sum. */
  onward?: Lexeme[];
  approximate?: boolean;
  /** The text may mean something else, so only a result near the true one counts as a slip. */
  tentative?: boolean;
}

/** The sums in a text that can be judged with no guessing. */
export function findSums(text: string): Sum[] {
  const lexemes = lex(text);
  return lexemes.flatMap((lexeme, at) => {
    const sum =
      lexeme.kind === 'relation'
        ? statedAt(lexemes, at, lexeme.relation)
        : bracketedAt(lexemes, at);
    return sum ? withKnownUnits(sum) : [];
  });
}

function statedAt(lexemes: Lexeme[], at: number, relation: Relation): Sum | null {
  const left = expressionBefore(lexemes, at);
  const right = left && expressionFrom(lexemes, at + 1);
  if (!left || !right) return null;
  const start = at - left.length;
  const after = lexemes.at(at + 1 + right.length);
  const goesOn = after?.kind === 'relation' && after.relation !== 'says';
  if (!needsWorking(left)) {
    const opens = lexemes[start - 1]?.kind !== 'word' && lexemes[start - 1]?.kind !== 'relation';
    return relation === 'equals' && opens && !goesOn ? resultFirst(left, right) : null;
  }
  const sum = resultLast(left, right, goesOn);
  if (!sum || isRangeOrScore(sum, lexemes[start - 1])) return null;
  if (relation !== 'says') return { ...sum, approximate: relation === 'about' };
  return isPlainlySaid(sum) && !followsPreposition(lexemes, start) ? sum : null;
}

function resultLast(working: Lexeme[], right: Lexeme[], goesOn: boolean): Sum | null {
  const quantities = quantitiesIn(right);
  const [first, last] = [quantities[0], quantities.at(-1)!];
  if (right.length === 1) return { working, result: first };
  const value = evaluate(right, STRICT);
  const whole = { ...last, value, start: first.start, decimals: 0 };
  if (right.length === 3 && isTight(right[1], '/') && first.decimals + last.decimals === 0) {
    const text = `${first.text}/${last.text}`;
    return { working, result: { ...whole, text, fraction: true }, onward: right };
  }
  if (!goesOn || first !== right[0] || !Number.isFinite(value)) return null;
  // "3*4 + 2 = 12 + 2 = 14" grows simpler, where "3 + 4 = 7 * 2 = 14" runs on.
  const simplifies = right.length < working.length && last === right.at(-1);
  return { working, result: simplifies ? whole : first, onward: right, tentative: !simplifies };
}

/** "Pages 10-20 = 11 pages", "1939 - 1945 = 6 years" and "winning 3-1 = 3 points". */
function isRangeOrScore({ working, result }: Sum, before: Lexeme | undefined): boolean {
  if (working.length !== 3 || operatorsIn(working).join() !== '-' || result.value < 0) return false;
  const [low, high] = quantitiesIn(working).map(({ value }) => value);
  const word = before?.kind === 'word' ? before.word : '';
  const tight = isTight(working[1], '-');
  if (low >= high) return tight && NAMES_A_SCORE.test(word);
  return tight || NAMES_A_RANGE.test(word) || (low > 1000 && high < 2100 && hasUnitWords(result));
}

/** "15 = 3 * 4 + 2", but not "1 box = 3 * 4". */
function resultFirst([result]: Lexeme[], working: Lexeme[]): Sum | null {
  if (result.kind !== 'number' || result.percent || hasUnitWords(result)) return null;
  return working.length > 1 && needsWorking(working) ? { working, result, tentative: true } : null;
}

/** "8 apples (12 - 5)", but not the range in "20 people (18 - 25)" or a score. */
function bracketedAt(lexemes: Lexeme[], at: number): Sum | null {
  const result = lexemes[at];
  if (result.kind !== 'number' || lexemes[at + 1]?.kind !== 'open') return null;
  const working = expressionFrom(lexemes, at + 2);
  if (!working || working.length < 3 || expressionBefore(lexemes, at + 1)?.length !== 1)
    return null;
  const [close, after] = lexemes.slice(at + 2 + working.length, at + 4 + working.length);
  const ends = close?.kind === 'close' && (!after || ['break', 'word'].includes(after.kind));
  const isSpaced = !working.some((lexeme) => isTight(lexeme, '-') || isTight(lexeme, '/'));
  return ends && isSpaced && !result.percent ? { working, result, tentative: true } : null;
}

/** "7 times 8 is 54", but not "3 + 4 pens is $14", "9-5 is 8 hours" or "1/2 is 20". */
function isPlainlySaid({ working, result, onward }: Sum): boolean {
  const operands = quantitiesIn(working);
  const [unit] = operands.at(-1)!.units;
  if (onward || working.length === 1 || (unit && !result.units.includes(unit))) return false;
  if (working.length === 3 && (isTight(working[1], '-') || isTight(working[1], '/'))) return false;
  // "A 2x4 is 8 feet long."
  if (isTight(working[1], '*') && hasUnitWords(result)) return false;
  // "Dividing 10 by 2 gives 2 groups of 5."
  return !operands.some(({ value, percent }) => value === result.value && !percent);
}

function withKnownUnits(sum: Sum): Sum[] {
  const { working, result, onward = [] } = sum;
  const operands = quantitiesIn([...working, ...onward]);
  const operators = operatorsIn(working);
  const additions = operators.filter((operator) => operator === '+' || operator === '-').length;
  if (operands.some(({ otherValues, remainder }) => otherValues ?? remainder)) return [];
  // "$50 + 10%" means a tenth of the fifty.
  const percents = operands.filter(({ percent }) => percent).length;
  const addsPercent = additions > 0 && percents > 0 && percents < operands.length;
  if ((addsPercent && !operators.includes('of')) || namesAShare(sum)) return [];
  const all = [...operands, result];
  const onlyAdds = additions > 0 && additions === operators.length;
  if (all.some((quantity) => hidesAFactor(quantity, all)) && !(onlyAdds && shareOneUnit(all)))
    return [];
  const mixed = mixedUnits(all);
  if (mixed === 'none') return [sum];
  // "8 hours * 5 days" leaves out a "per day", and any conversion would change it many times over.
  return mixed === 'times' && additions === 0 ? [{ ...sum, tentative: true }] : [];
}

/** "2/5 = 12 hectares" is a share of some whole. */
function namesAShare({ working, result }: Sum): boolean {
  const isFraction = working.length === 1 || (working.length === 3 && isTight(working[1], '/'));
  if (!isFraction || result.percent || evaluate(working, STRICT) >= 1) return false;
  return result.units.length > 0 || result.value > 1;
}
