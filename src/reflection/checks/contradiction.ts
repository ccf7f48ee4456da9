import { announcementsIn } from '../text/answer.ts';
import { finalNumber } from '../text/final-number.ts';
import { maskCode } from '../text/markup.ts';
import { parseNumeral, valuesIn } from '../text/numbers.ts';
import { splitSentences } from '../text/sentences.ts';
import type { TextSpan } from '../text/words.ts';
import type { Finding } from '../trace.ts';
import { findEquations, type Equation } from './arithmetic/equations.ts';
import { evaluate, quantitiesIn, STRICT } from './arithmetic/expression.ts';
import { CONVERSION_FACTORS } from './arithmetic/quantity.ts';
import type { Subject } from './check.ts';

interface Claim extends TextSpan {
  value: number;
}

// A conclusion that is further than this from the last equation may rest on other reasoning.
const MAX_CLOSING_LENGTH = 400;
const NUMERAL = /(?<![\w.,/^])-?\d+(?:,\d{3})*(?:\.\d+)?(?![\w/^]|[.,:]\d)/g;
const BEFORE_A_CLAIM = /^(?:[\s$€£*]|\\boxed\{|\\[([]){0,6}$/;
const CONCLUDES = /(?:^|\n|[.!] )[\s*]{0,4}(?:so|therefore|thus|hence|in total)\b/i;
const RECONSIDERS =
  /\b(?:wait|actually|however|but|oops|sorry|mistake|wrong|incorrect|not|instead|correct(?:ion|ed)|if|unless|otherwise|or|alternatively|part|question|second|next)\b|n['’]t\b|\(?\b[a-d]\)/i;
const CALCULATES =
  /[=+×÷]|\d ?[-*x] ?\d|\b(?:average|mean|median|digits?|remainder|root|squared?|half|twice|double|adding|subtracting|multiplying|dividing)\b/i;
const IMPLIED_STEPS: [RegExp, number[]][] = [
  [/\b(?:half|halves|twice|doubles?d?|pairs?|both|couple|round trip|back)\b/i, [2]],
  [/\b(?:thrice|tripled?s?|third)\b/i, [3]],
  [/\b(?:quarters?|months?|square)\b/i, [4, 30]],
];

/** Finds a final answer that contradicts the reply's own working, or an earlier answer in it. */
export function checkContradiction({ question, answer, endReason }: Subject): Finding[] {
  if (endReason === 'token-limit' || endReason === 'context-full') return [];
  if (question.split('?').length > 2) return [];
  const text = maskCode(answer);
  const equations = findEquations(text);
  const finding = againstWorking(question, text, equations) ?? betweenAnswers(text, equations);
  return finding ? [{ check: 'contradiction', ...finding }] : [];
}

function againstWorking(
  question: string,
  text: string,
  equations: Equation[],
): Omit<Finding, 'check'> | null {
  const last = equations.at(-1);
  if (!last || last.nextExpression || last.tentative || last.result.remainder) return null;
  const { result } = last;
  // A wrong equation is left to the arithmetic check, and its result must not become a replacement.
  if (!isFormOf(result.value, evaluate(last.expression, STRICT), false)) return null;
  const closing = text.slice(result.end);
  if (closing.length > MAX_CLOSING_LENGTH || RECONSIDERS.test(closing)) return null;
  if (CALCULATES.test(closing)) return null;
  const isAnnounced = announcementsIn(closing).length > 0 || closing.includes('\\boxed');
  const final = finalNumber(closing, question);
  if (!final || !(isAnnounced || CONCLUDES.test(closing))) return null;

  const given = valuesIn(question);
  const known = [...given, ...valuesIn(text.slice(0, result.end))];
  const fresh = numeralsIn(text, result.end).filter(
    ({ value }) => !known.some((source) => isFormOf(value, source, source === result.value)),
  );
  // Any other new number is a step of working, taken in words.
  if (fresh.length === 0 || fresh.some(({ value }) => value !== final.value)) return null;
  if (valuesIn(closing).includes(result.value) && !isAnnounced) return null;
  const implied = IMPLIED_STEPS.flatMap(([words, factors]) =>
    words.test(question) ? factors : [],
  );
  const spare = [...unused(given, equations), ...implied, ...(isAnnounced ? [] : [1])];
  if (isOneStepAway(final.value, result.value, spare)) return null;

  const [{ start, end, text: stated }] = fresh;
  const replacement = text.slice(result.start, result.end);
  const message = `The working comes to ${replacement}, but the answer says ${stated}.`;
  return { message, start, end, replacement };
}

function betweenAnswers(text: string, equations: Equation[]): Omit<Finding, 'check'> | null {
  const [first, second] = announcementsIn(text)
    .slice(-2)
    .map(({ end }) => claimAt(text, end));
  if (!first || !second || isFormOf(second.value, first.value, true)) return null;
  const between = text.slice(first.end, second.start);
  const worked = equations.at(-1)?.result.value;
  // An answer given at the outset, which the working then never reaches.
  const isOverruled =
    second.value === worked &&
    valuesIn(text.slice(0, first.start)).length === 0 &&
    !valuesIn(between).includes(first.value);
  if (/\d/.test(between) && !isOverruled) return null;
  if (between.includes('?') || RECONSIDERS.test(between)) return null;
  const [right, wrong] = second.value === worked ? [second, first] : [first, second];
  return {
    message: `The reply gives two different answers, ${first.text} and ${second.text}.`,
    start: wrong.start,
    end: wrong.end,
    ...(right.value === worked && { replacement: right.text }),
  };
}

/** The number at `start`, if it is all that its sentence has to say. */
function claimAt(text: string, start: number): Claim | null {
  const rest = text.slice(start, start + MAX_CLOSING_LENGTH);
  const [sentence = ''] = splitSentences(rest, { midLine: true });
  const [claim, ...others] = numeralsIn(text.slice(0, start + sentence.length), start);
  const isAlone = claim && others.length === 0 && !RECONSIDERS.test(sentence);
  return isAlone && BEFORE_A_CLAIM.test(text.slice(start, claim.start)) ? claim : null;
}

function numeralsIn(text: string, from: number): Claim[] {
  return Array.from(text.slice(from).matchAll(NUMERAL), ({ 0: numeral, index }) => ({
    value: parseNumeral(numeral),
    text: numeral,
    start: from + index,
    end: from + index + numeral.length,
  }));
}

/** Whether `value` is `source` without its sign, rounded, or (if it `converts`) in another unit. */
function isFormOf(value: number, source: number, converts: boolean): boolean {
  const [size, exact] = [Math.abs(value), Math.abs(source)];
  if (Math.abs(size - exact) < 1) return true;
  if (!converts) return false;
  const zeros = /0*$/.exec(size.toFixed(0))![0].length;
  if (Math.abs(size - exact) <= Math.min(10 ** zeros / 2, exact / 20)) return true;
  const ratio = Math.max(size / exact, exact / size);
  return [...CONVERSION_FACTORS, 1e6].some((factor) => Math.abs(ratio / factor - 1) < 0.005);
}

/** The question's numbers and the earlier results that no equation has used. */
function unused(given: number[], equations: Equation[]): number[] {
  const used = new Set(
    equations.flatMap(({ expression }) => quantitiesIn(expression).map((n) => n.value)),
  );
  const earlier = equations.slice(0, -1).map(({ result }) => result.value);
  return [...given, ...earlier].filter((value) => !used.has(value));
}

/** Whether one unwritten step could lead from the last result to the final answer. */
function isOneStepAway(final: number, result: number, spare: number[]): boolean {
  const total = spare.reduce((sum, value) => sum + value, 0);
  return [...spare, total]
    .flatMap((n) => [result + n, result - n, result * n, result / n, n / result])
    .some((reached) => isFormOf(final, reached, false));
}
