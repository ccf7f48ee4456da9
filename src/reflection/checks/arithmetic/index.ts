import type { Finding } from '../../trace.ts';
import { evaluate, READINGS, STRICT } from './evaluate.ts';
import { findSums, isConverted, quantitiesOf, type Sum } from './sums.ts';

// Past this, a double may lose a digit of a product.
const LARGEST_EXACT = 1e14;
const OTHER_ARITHMETIC =
  /\b(?:binary|octal|hexadecimal|base[- ]\d+|modul(?:o|ar)|mod \d+|boolean)\b/i;
const DISOWNED =
  /^[^.\n]{0,40}\b(?:is|was|be) (?:not (?:true|correct|right)|false|wrong|incorrect)/i;
const SYMBOLS = { '+': '+', '-': '−', '*': '×', '/': '÷' };

/** Sums that are wrong on every fair reading. A false alarm is worse than a miss. */
export function checkArithmetic(question: string, answer: string): Finding[] {
  if (OTHER_ARITHMETIC.test(question) || OTHER_ARITHMETIC.test(answer)) return [];
  const quoted = new Set(findSums(question).map(signature));
  return findSums(answer).flatMap((sum) => {
    const { start, end, percent } = sum.result;
    const value = evaluate(sum.left, STRICT) * (percent && !scalesItself(sum) ? 100 : 1);
    if (!(Math.abs(value) < LARGEST_EXACT) || isRight(sum) || isConverted(value, sum)) return [];
    if (quoted.has(signature(sum)) || DISOWNED.test(answer.slice(end, end + 80))) return [];
    const stated = answer.slice(start, end);
    const replacement = written(value, sum, stated);
    const message = `${spell(sum)} is ${replacement}, not ${stated}.`;
    return [{ check: 'arithmetic', message, start, end, replacement }];
  });
}

function isRight({ left, result }: Sum): boolean {
  // Rounded up or down, as with a remainder, it is less than one step of its last digit away.
  const step = 10 ** -result.decimals * (1 - 1e-6);
  return READINGS.some((reading) => {
    const value = evaluate(left, reading);
    const meant = result.percent ? [value, value * 100] : [value];
    return meant.some((candidate) => Math.abs(candidate - result.value) < step);
  });
}

/** As in "3 / 4 * 100 = 75%". */
function scalesItself(sum: Sum): boolean {
  const last = quantitiesOf(sum).at(-1)!;
  const operator = sum.left.findLast((lexeme) => lexeme.kind === 'operator');
  return last.value === 100 && !last.percent && operator?.operator === '*';
}

/** The right value, in the style of the wrong one. */
function written(value: number, { result }: Sum, stated: string): string {
  const isExact = Math.abs(value - Number(value.toFixed(6))) < 1e-9;
  const significant = 2 - Math.floor(Math.log10(Math.abs(value)));
  const isMoney = result.units.includes('dollars') && !Number.isInteger(Number(value.toFixed(6)));
  const most = isExact ? 6 : Math.min(12, Math.max(2, result.decimals, significant));
  return (value + 0).toLocaleString('en-US', {
    useGrouping: stated.includes(','),
    minimumFractionDigits: isMoney ? 2 : 0,
    maximumFractionDigits: most,
  });
}

function spell({ left }: Sum): string {
  const parts = left.map((lexeme) => {
    if (lexeme.kind === 'number') return `${lexeme.value}${lexeme.percent ? '%' : ''}`;
    if (lexeme.kind === 'operator') return ` ${SYMBOLS[lexeme.operator]} `;
    return lexeme.kind === 'open' ? '(' : ')';
  });
  return parts.join('').replace(/\(([\d.]+)\)/g, '$1');
}

function signature(sum: Sum): string {
  return `${spell(sum)}=${sum.result.value}`;
}
