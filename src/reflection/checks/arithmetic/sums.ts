import { lex, type Lexeme, type Quantity } from './lexer.ts';

/** Plain arithmetic, an equals sign, and one number. */
export interface Sum {
  left: Lexeme[];
  result: Quantity;
}

const MOST_LEXEMES = 80;

// Words that take part in the sum, so that what follows them is only a piece of it.
const ACTS_ON_WHAT_FOLLOWS =
  /^(?:half|thirds?|quarters?|twice|double|triple|times|than|plus|minus|less|by|over|average|mean|root|sqrt|square|cube|log|ln|sin|cos|tan|mod|negative|[b-hj-z])$/;
const CHANGES_A_VALUE =
  /^(?:dozens?|hundreds?|thousands?|millions?|billions?|half|halves|thirds?|quarters?|pairs?|squared|cubed|factorial|mod|modulo|pi|twice|times|plus|minus|off|base)$/;

// Two different units of one family mean a conversion that the sum leaves unsaid.
const UNIT_FAMILIES = [
  ['sec', 'min', 'hour|hr', 'day', 'week', 'month', 'year'],
  ['inch', 'f(?:ee|oo)?t\\b', 'yard', 'mile', 'mm|millim', 'cm|centim', 'met(?:er|re)', 'km|kilom'],
  ['ounce|oz', 'pound|lb', 'ton', 'mg|millig', 'gram', 'kg|kilog'],
  ['ml|millil', 'lit(?:er|re)', 'cup', 'pint', 'quart', 'gallon', 'ounce|oz'],
  ['dollar', 'cent|penn', 'nickel', 'dime'],
].map((family) => family.map((unit) => new RegExp(`\\b(?:${unit})`)));

const CONVERSION_FACTORS = [3, 7, 12, 16, 24, 52, 60, 100, 365, 1000, 3600];

/** The sums in a text that can be judged with no guessing. */
export function findSums(text: string): Sum[] {
  const lexemes = lex(text);
  return lexemes.flatMap((lexeme, at) => {
    if (lexeme.kind !== 'equals') return [];
    const left = leftOf(lexemes, at);
    const result = resultOf(lexemes, at);
    return left && result && isSelfContained({ left, result }) ? [{ left, result }] : [];
  });
}

export function quantitiesOf({ left }: Sum): Quantity[] {
  return left.filter((lexeme) => lexeme.kind === 'number');
}

/** As in "30 + 30 = 1 hour", where the result alone has a unit. */
export function isConverted(value: number, sum: Sum): boolean {
  const measures = ({ units }: Quantity): boolean =>
    UNIT_FAMILIES.flat().some((unit) => unit.test(units.join(' ')));
  if (!measures(sum.result) || quantitiesOf(sum).some(measures)) return false;
  const ratio = Math.max(value / sum.result.value, sum.result.value / value);
  return CONVERSION_FACTORS.some((factor) => Math.abs(ratio - factor) < 1e-9);
}

function leftOf(lexemes: Lexeme[], equals: number): Lexeme[] | null {
  let start = equals;
  let depth = 0;
  let wantsOperand = true;
  for (; start > 0; start--) {
    if (equals - start > MOST_LEXEMES) return null;
    const { kind } = lexemes[start - 1];
    if (wantsOperand && kind === 'close') depth++;
    else if (!wantsOperand && kind === 'open' && depth > 0) depth--;
    else if (kind === (wantsOperand ? 'number' : 'operator')) wantsOperand = !wantsOperand;
    else break;
  }
  const left = lexemes.slice(start, equals);
  const isWhole = !wantsOperand && depth === 0 && left.some(({ kind }) => kind === 'operator');
  return isWhole && standsAlone(lexemes, start) ? left : null;
}

function standsAlone(lexemes: Lexeme[], start: number): boolean {
  const [earlier, before] = [lexemes[start - 2], lexemes[start - 1]] as (Lexeme | undefined)[];
  const acts = (lexeme?: Lexeme): boolean =>
    lexeme?.kind === 'word' && ACTS_ON_WHAT_FOLLOWS.test(lexeme.word);
  if (!before || before.kind === 'break' || before.kind === 'equals') return true;
  if (before.kind === 'open') return earlier?.kind !== 'operator' && !acts(earlier);
  if (before.kind !== 'word') return false;
  // As in "25 pupils + his 1 teacher + 1", where a word hides the start of the sum.
  const lastSymbol = lexemes
    .slice(Math.max(0, start - 4), start)
    .findLast(({ kind }) => kind !== 'word');
  if (lastSymbol?.kind === 'operator') return false;
  return !acts(before) && !(before.word === 'of' && acts(earlier));
}

function resultOf(lexemes: Lexeme[], equals: number): Quantity | null {
  const [result, after, later] = lexemes.slice(equals + 1, equals + 4) as (Lexeme | undefined)[];
  if (result?.kind !== 'number') return null;
  if (!after || after.kind === 'break' || after.kind === 'close') return result;
  const hasUnitWords = result.units.some((unit) => unit !== 'dollars');
  // "= 12 (the total)" ends the sum; "= 12 (3 + 1)", "= 12 x" and "= 12 and 1/2" do not.
  if (after.kind === 'open') return later?.kind === 'word' ? result : null;
  if (after.kind === 'number') return hasUnitWords ? result : null;
  if (after.kind !== 'word') return null;
  const isVariable = after.start === result.end || (after.word.length === 1 && !hasUnitWords);
  return isVariable ? null : result;
}

function isSelfContained(sum: Sum): boolean {
  const operands = quantitiesOf(sum);
  const units = [...operands, sum.result].flatMap((quantity) => quantity.units);
  const adds = sum.left.some((item) => item.kind === 'operator' && /[-+]/.test(item.operator));
  const percents = operands.filter(({ percent }) => percent).length;
  // "$50 + 10%" means a tenth of the fifty.
  if (adds && percents > 0 && percents < operands.length) return false;
  // "2/5 = 12 hectares" names a share of some whole.
  const isShare = sum.left.length === 3 && !adds && operands[0].value < operands[1].value;
  const isFraction = sum.left.some(
    (item) => item.kind === 'operator' && item.tight && item.operator === '/',
  );
  if (isShare && isFraction && sum.result.units.length > 0) return false;
  if (units.some((unit) => CHANGES_A_VALUE.test(unit))) return false;
  // "8 hours a day" and "60 miles/hour" say their conversion aloud.
  const amounts = [...operands, sum.result]
    .map((quantity) => quantity.units.join(' ').split(/\/|\bper\b/)[0])
    .join(' ');
  return UNIT_FAMILIES.every((family) => family.filter((unit) => unit.test(amounts)).length < 2);
}
