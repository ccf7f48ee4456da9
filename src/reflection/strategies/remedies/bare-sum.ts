import { evaluate, STRICT } from '../../checks/arithmetic/evaluate.ts';
import { quantitiesIn } from '../../checks/arithmetic/expressions.ts';
import { lex, type Lexeme } from '../../checks/arithmetic/lexer.ts';
import { mentionsIn, plainText } from '../../text/numbers/written.ts';

/** One expression that answers a word problem, worked out by code. */
export interface BareSum {
  /** Such as "62 - 39". */
  text: string;
  value: number;
  /** How many of the question's numbers it leaves out. */
  unused: number;
}

const COUNTS = /\bhow many\b/i;
const MAY_BE_NEGATIVE =
  /\b(?:temperature|degrees|negative|balance|below|integers?)\b|(?:^|[\s(])[-−]\d/i;
const LARGEST = 1e14;

/**
 * Null unless `written` is arithmetic on the question's own numbers, with a result that could be
 * the answer. A small model often gets two operands the wrong way round, so that is tried too.
 */
export function readBareSum(written: string, question: string): BareSum | null {
  const lexemes = lex(written).filter(({ kind }) => kind !== 'break');
  const given = mentionsIn(plainText(question)).map(({ value }) => value);
  const operands = quantitiesIn(lexemes);
  const spare = [...given];
  for (const { value } of operands) {
    if (!spare.includes(value)) return null;
    spare.splice(spare.indexOf(value), 1);
  }
  if (operands.length < 2) return null;

  const wantsWhole = COUNTS.test(question) && given.every(Number.isInteger);
  for (const reading of lexemes.length === 3 ? [lexemes, [...lexemes].reverse()] : [lexemes]) {
    const value = Number(evaluate(reading, STRICT).toPrecision(12));
    if (!(Math.abs(value) < LARGEST)) continue;
    if (value < 0 && !MAY_BE_NEGATIVE.test(question)) continue;
    if (!Number.isInteger(wantsWhole ? value : Number((value * 100).toPrecision(12)))) continue;
    return { text: reading.map(spell).join(''), value, unused: spare.length };
  }
  return null;
}

function spell(lexeme: Lexeme): string {
  if (lexeme.kind === 'number') return `${lexeme.text}${lexeme.percent ? '%' : ''}`;
  if (lexeme.kind !== 'operator')
    return { open: '(', close: ')', root: '√' }[lexeme.kind as string] ?? '';
  // Not an asterisk, which Markdown would take for emphasis.
  return ` ${{ '*': '×', beside: '×', '/': '÷' }[lexeme.operator as string] ?? lexeme.operator} `;
}
