import { evaluate, READINGS, STRICT } from './evaluate.ts';
import { operatorsIn, quantitiesIn } from './expressions.ts';
import type { Lexeme } from './lexer.ts';
import type { Sum } from './sums.ts';
import { hasUnitWords, isConverted } from './units.ts';

const SPEAKS_OF_ROUNDING = /\b(?:round\w*|whole|ceil\w*|floor|integer|at least)\b/i;
// How far a result may stray when it is an estimate, or when it was worked from rounded numbers.
const ESTIMATE = 0.1;
const CARRIED_ROUNDING = 0.011;
// Of a tentative sum: a result further off than this many times is taken to mean something else.
const FARTHEST_SLIP = 1.5;

/** Whether some fair reading makes the sum right. `nearby` is the text around it. */
export function isFair(sum: Sum, value: number, nearby: string): boolean {
  const { working, result, onward, tentative } = sum;
  const ratio = result.value / value;
  if (tentative && !(ratio < FARTHEST_SLIP && ratio > 1 / FARTHEST_SLIP)) return true;
  if (isConverted(value, quantitiesIn(working), result)) return true;
  const stated = [result.value, ...(result.otherValues ?? []), ...runningValues(onward ?? [])];
  const isClose = closenessFor(sum, nearby);
  const isPercent = result.percent || quantitiesIn(onward ?? []).some(({ percent }) => percent);
  return READINGS.some((reading) => {
    const exact = evaluate(working, reading);
    const meant = isPercent ? [exact, exact * 100] : [exact];
    return meant.some((candidate) => stated.some((written) => isClose(candidate, written)));
  });
}

/** A chain may carry a result on as any number of the next sum, or as its opening part. */
function runningValues(onward: Lexeme[]): number[] {
  const openings = onward.map((_, last) => evaluate(onward.slice(0, last + 1), STRICT));
  const wholes = READINGS.map((reading) => evaluate(onward, reading));
  const carried = onward.length > 3 ? quantitiesIn(onward).map(({ value }) => value) : [];
  return [...openings, ...wholes, ...carried];
}

function closenessFor(sum: Sum, nearby: string): (exact: number, stated: number) => boolean {
  const { working, result, approximate } = sum;
  const operands = quantitiesIn(working);
  const isCarried = operands.some(
    ({ text, decimals }) => decimals > 1 && (approximate || /(?:33|6[67])$/.test(text)),
  );
  const isEstimate = approximate && (result.fraction || result.text.endsWith('0'));
  const share = isEstimate ? ESTIMATE : isCarried ? CARRIED_ROUNDING : 0;
  const step = result.fraction ? 0 : 10 ** -result.decimals;
  // Buses and boxes come whole, and are rounded whichever way the story needs.
  const eitherWay = SPEAKS_OF_ROUNDING.test(nearby) || (step === 1 && hasUnitWords(result));
  const mayDropDigits = eitherWay || step < 1 || operatorsIn(working).includes('/');
  return (exact, stated) => {
    const noise = 1e-9 + Math.abs(exact) * 1e-15;
    const gap = Math.abs(exact - stated);
    if (!Number.isFinite(gap)) return false;
    if (gap <= Math.max(step / 2, share * Math.abs(exact)) + noise) return true;
    return gap < step - noise && (Math.abs(stated) < Math.abs(exact) ? mayDropDigits : eitherWay);
  };
}
