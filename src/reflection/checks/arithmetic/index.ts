import type { Finding } from '../../trace.ts';
import { evaluate, STRICT } from './evaluate.ts';
import { operatorsIn, quantitiesIn } from './expressions.ts';
import { isFair } from './fairness.ts';
import { CALCULATOR_NOTE, withoutCode } from './plain.ts';
import { findSums, type Sum } from './sums.ts';
import { wordedSlips } from './worded.ts';
import { spell, written } from './wording.ts';

type Slip = Required<Finding>;

// Past this, a double may lose a digit of a product.
const LARGEST_EXACT = 1e14;
const REACH = 120;
const OTHER_ARITHMETIC =
  /\b(?:binary|octal|hexadecimal|base[- ]\$?\d+|modul(?:o|ar)|p?mod[ {]\d+|boolean|xor|bitwise|on an? (?:\d+-hour )?clock|clock arithmetic)\b/i;
const DISOWNED =
  /^[^.\n]{0,40}\b(?:(?:is|was|be) (?:not (?:true|correct|right|possible)|false|wrong|incorrect|impossible|absurd)|contradiction)|^[\s$*"”]{0,4}(?:[?❌✗]|\((?:wrong|incorrect|false)\b)/i;
const SUPPOSED =
  /\b(?:(?:not true|false|claims?|believes?|thinks?) that|whether|wrongly|mistakenly|incorrectly|common (?:mistake|error))\b[^.\n]{0,40}$/i;
const REPORTED =
  /(?:\b(?:claim(?:s|ed)?|insists?|believe[sd]?|slogan|wrote|wrong|incorrect)|❌|✗)[:*"“ ]{1,6}[\d ()+*/×÷.-]{3,40}= ?$/i;
const ASKS_FOR_A_SLIP =
  /\b(?:give|write|show|make up|invent)\b[^.?\n]{0,40}\b(?:wrong|incorrect|false) (?:sum|equation|calculation|arithmetic|math|answer)/i;

/** Sums that are wrong on every fair reading. A false alarm is worse than a miss. */
export function checkArithmetic(question: string, answer: string): Finding[] {
  if (ASKS_FOR_A_SLIP.test(question)) return [];
  const inWords = wordedSlips(answer, question).filter((slip) => !isDisowned(answer, slip));
  if (OTHER_ARITHMETIC.test(question) || OTHER_ARITHMETIC.test(answer)) return inWords;
  const quoted = new Set(findSums(question).map(signature));
  const slipsIn = (text: string): Slip[] =>
    findSums(text).flatMap((sum) => (quoted.has(signature(sum)) ? [] : (slipOf(sum, text) ?? [])));
  const inNotes = [...withoutCode(answer).matchAll(CALCULATOR_NOTE)].flatMap((note) =>
    slipsIn(note[1]).map((slip) => withEcho(slip, note, answer)),
  );
  const mended = new Set([...inNotes, ...inWords].map(({ end }) => end));
  const inText = slipsIn(answer).filter(({ end }) => !mended.has(end));
  return [...inNotes, ...inWords, ...inText].sort((a, b) => a.start - b.start);
}

/** Whether the result at this place is asked about, reported or called wrong. */
function isDisowned(text: string, { start, end }: Pick<Slip, 'start' | 'end'>): boolean {
  const before = text.slice(Math.max(0, start - REACH), start);
  return (
    DISOWNED.test(text.slice(end, end + REACH)) || SUPPOSED.test(before) || REPORTED.test(before)
  );
}

function slipOf(sum: Sum, text: string): Slip | null {
  const { working, result } = sum;
  const { start, end } = result;
  if (isDisowned(text, result)) return null;
  if (result.remainder) return slipInRemainder(sum, text);
  const nearby = text.slice(Math.max(0, start - REACH), end + REACH);
  const value = evaluate(working, STRICT) * (result.percent && !scalesItself(sum) ? 100 : 1);
  if (!(Math.abs(value) < LARGEST_EXACT) || isFair(sum, value, nearby)) return null;
  const stated = text.slice(start, end);
  const replacement = written(value, result, stated);
  const message = `${spell(working)} is ${replacement}, not ${stated}.`;
  return { check: 'arithmetic', message, start, end, replacement };
}

function slipInRemainder({ working, result }: Sum, text: string): Slip | null {
  const remainder = result.remainder!;
  const values = quantitiesIn(working).map(({ value }) => value);
  const [dividend, divisor] = values;
  const isWhole = [...values, result.value].every((n) => Number.isSafeInteger(n) && n >= 0);
  if (operatorsIn(working).join() !== '/' || !isWhole || divisor === 0) return null;
  if (result.value * divisor + remainder.value === dividend) return null;
  const [quotient, left] = [Math.floor(dividend / divisor), dividend % divisor];
  const lead = quotient === result.value ? '' : quotient + text.slice(result.end, remainder.start);
  return {
    check: 'arithmetic',
    message: `${spell(working)} is ${quotient} remainder ${left}, not ${result.text} remainder ${remainder.value}.`,
    start: lead ? result.start : remainder.start,
    end: remainder.end,
    replacement: lead + left,
  };
}

/** In "<<14*3=41>>41" the wrong value stands twice, and both must go. */
function withEcho(slip: Slip, note: RegExpExecArray, answer: string): Slip {
  const offset = note.index + '<<'.length;
  const [start, end] = [offset + slip.start, offset + slip.end];
  const echo = /^>>\d+(?:[,.]\d+)*/.exec(answer.slice(end, end + REACH))?.[0];
  if (!echo) return { ...slip, start, end };
  const replacement = `${slip.replacement}>>${slip.replacement}`;
  return { ...slip, start, end: end + echo.length, replacement };
}

/** As in "3 / 4 * 100 = 75%". */
function scalesItself({ working }: Sum): boolean {
  const last = quantitiesIn(working).at(-1)!;
  return last.value === 100 && !last.percent && operatorsIn(working).at(-1) === '*';
}

function signature({ working, result }: Sum): string {
  return `${spell(working)}=${result.value}`;
}
