import type { Lexeme, Operator, Quantity } from './lexer.ts';
import { hasUnitWords, isMeasure } from './units.ts';

const MOST_LEXEMES = 80;

// Words that take part in the sum, so that what follows them is only a piece of it.
const ACTS_ON_WHAT_FOLLOWS =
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

/** Whether there is anything to work out. */
export function needsWorking(expression: Lexeme[]): boolean {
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
    if (end - start > MOST_LEXEMES) return null;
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
    if (end - start > MOST_LEXEMES) return null;
    const { kind } = lexemes[end];
    if (wantsOperand && kind === 'open') depth++;
    else if (!wantsOperand && kind === 'close' && depth > 0) depth--;
    else if (kind === (wantsOperand ? 'number' : 'operator')) wantsOperand = !wantsOperand;
    else if (!wantsOperand || kind !== 'root') break;
  }
  const isWhole = !wantsOperand && depth === 0 && endsThere(lexemes, end);
  return isWhole ? lexemes.slice(start, end) : null;
}

/** As in "the price of 2 + 3 tickets", where the sum is not what the sentence is about. */
export function followsPreposition(lexemes: Lexeme[], start: number): boolean {
  return PREPOSITION.test(wordOf(lexemes[start - 1]));
}

function wordOf(lexeme: Lexeme | undefined): string {
  if (lexeme?.kind === 'number') return lexeme.units.at(-1) ?? '';
  return lexeme?.kind === 'word' ? lexeme.word : '';
}

function standsAlone(lexemes: Lexeme[], start: number): boolean {
  const [earlier, before] = [lexemes[start - 2], lexemes[start - 1]] as (Lexeme | undefined)[];
  const acts = (lexeme?: Lexeme): boolean => ACTS_ON_WHAT_FOLLOWS.test(wordOf(lexeme));
  if (!before || before.kind === 'break' || before.kind === 'relation') return true;
  if (before.kind === 'open') return earlier?.kind !== 'operator' && !acts(earlier);
  if (before.kind === 'number') {
    // "In 3 days Ann reads 4 + 5" starts afresh; "3 bags of 4 + 5" and "1 hour 5 + 5" do not.
    const goesOn = followsPreposition(lexemes, start) || isMeasure([wordOf(before)]);
    return before.units.length > (goesOn ? 3 : 2) && !acts(before) && earlier?.kind !== 'operator';
  }
  if (before.kind !== 'word') return false;
  // As in "25 pupils + his 1 teacher + 1", where a word hides the start of the sum.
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
  // "= 12 (in 3 days)" ends the sum; "= 12 (3 + 1)" and "= 12 x" do not.
  if (after.kind === 'open') return later?.kind === 'word' && later.word.length > 1;
  if (after.kind === 'number') return hasUnitWords(last);
  if (after.kind !== 'word') return false;
  return after.start !== last.end && (after.word.length > 1 || hasUnitWords(last));
}
