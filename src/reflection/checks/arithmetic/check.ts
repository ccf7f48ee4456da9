import { maskCode } from '../../text/markup.ts';
import { parseCount, parseNumeral, UNITS } from '../../text/numbers.ts';
import type { Finding } from '../../trace.ts';
import type { Subject } from '../check.ts';
import { findEquations, type Equation } from './equations.ts';
import { evaluate, INTERPRETATIONS, operatorsIn, quantitiesIn, STRICT } from './expression.ts';
import { CALCULATOR_NOTE, type Lexeme, type Operator } from './lexer.ts';
import { hasUnitWords, isConverted, type Quantity } from './quantity.ts';

type Mistake = Required<Omit<Finding, 'isCustom'>>;

// Past this, a double may lose a digit of a product.
const MAX_EXACT_VALUE = 1e14;
const CONTEXT_LENGTH = 120;
const OTHER_ARITHMETIC =
  /\b(?:binary|octal|hexadecimal|base[- ]\$?\d+|modul(?:o|ar)|p?mod[ {]\d+|boolean|xor|bitwise|on an? (?:\d+-hour )?clock|clock arithmetic)\b/i;
const DISOWNED =
  /^[^.\n]{0,40}\b(?:(?:is|was|be) (?:not (?:true|correct|right|possible)|false|wrong|incorrect|impossible|absurd)|contradiction)|^[\s$*"”]{0,4}(?:[?❌✗]|\((?:wrong|incorrect|false)\b)/i;
const SUPPOSED =
  /\b(?:(?:not true|false|claims?|believes?|thinks?) that|whether|wrongly|mistakenly|incorrectly|common (?:mistake|error))\b[^.\n]{0,40}$/i;
const REPORTED =
  /(?:\b(?:claim(?:s|ed)?|insists?|believe[sd]?|slogan|wrote|wrong|incorrect)|❌|✗)[:*"“ ]{1,6}[\d ()+*/×÷.-]{3,40}= ?$/i;
const ASKS_FOR_A_MISTAKE =
  /\b(?:give|write|show|make up|invent)\b[^.?\n]{0,40}\b(?:wrong|incorrect|false) (?:sum|equation|calculation|arithmetic|math|answer)/i;

/**
 * Finds equations that are wrong under every interpretation. A false alarm is worse than a miss.
 */
export function checkArithmetic({ question, answer }: Subject): Finding[] {
  if (ASKS_FOR_A_MISTAKE.test(question)) return [];
  const inWords = mistakesInWords(answer, question).filter(
    (mistake) => !isDisowned(answer, mistake),
  );
  if (OTHER_ARITHMETIC.test(question) || OTHER_ARITHMETIC.test(answer)) return inWords;
  const quoted = new Set(findEquations(question).map(signature));
  const mistakesIn = (text: string): Mistake[] =>
    findEquations(text).flatMap((equation) =>
      quoted.has(signature(equation)) ? [] : (mistakeIn(equation, text) ?? []),
    );
  const inNotes = [...maskCode(answer).matchAll(CALCULATOR_NOTE)].flatMap((note) =>
    mistakesIn(note[1]).map((mistake) => withEcho(mistake, note, answer)),
  );
  const covered = new Set([...inNotes, ...inWords].map(({ end }) => end));
  const inText = mistakesIn(answer).filter(({ end }) => !covered.has(end));
  return [...inNotes, ...inWords, ...inText].sort((a, b) => a.start - b.start);
}

/** Whether the result at this place is asked about, reported or called wrong. */
function isDisowned(text: string, { start, end }: Pick<Mistake, 'start' | 'end'>): boolean {
  const before = text.slice(Math.max(0, start - CONTEXT_LENGTH), start);
  return (
    DISOWNED.test(text.slice(end, end + CONTEXT_LENGTH)) ||
    SUPPOSED.test(before) ||
    REPORTED.test(before)
  );
}

function mistakeIn(equation: Equation, text: string): Mistake | null {
  const { expression, result } = equation;
  const { start, end } = result;
  if (isDisowned(text, result)) return null;
  if (result.remainder) return mistakeInRemainder(equation, text);
  const nearby = text.slice(Math.max(0, start - CONTEXT_LENGTH), end + CONTEXT_LENGTH);
  const value =
    evaluate(expression, STRICT) * (result.percent && !scalesItself(equation) ? 100 : 1);
  if (!(Math.abs(value) < MAX_EXACT_VALUE) || isAcceptable(equation, value, nearby)) return null;
  const stated = text.slice(start, end);
  const replacement = formatResult(value, result, stated);
  const message = `${formatExpression(expression)} is ${replacement}, not ${stated}.`;
  return { check: 'arithmetic', message, start, end, replacement };
}

function mistakeInRemainder({ expression, result }: Equation, text: string): Mistake | null {
  const remainder = result.remainder!;
  const values = quantitiesIn(expression).map(({ value }) => value);
  const [dividend, divisor] = values;
  const isWhole = [...values, result.value].every((n) => Number.isSafeInteger(n) && n >= 0);
  if (operatorsIn(expression).join() !== '/' || !isWhole || divisor === 0) return null;
  if (result.value * divisor + remainder.value === dividend) return null;
  const [quotient, left] = [Math.floor(dividend / divisor), dividend % divisor];
  const lead = quotient === result.value ? '' : quotient + text.slice(result.end, remainder.start);
  return {
    check: 'arithmetic',
    message: `${formatExpression(expression)} is ${quotient} remainder ${left}, not ${result.text} remainder ${remainder.value}.`,
    start: lead ? result.start : remainder.start,
    end: remainder.end,
    replacement: lead + left,
  };
}

/** In "<<14*3=41>>41" the wrong value stands twice, and both must go. */
function withEcho(mistake: Mistake, note: RegExpExecArray, answer: string): Mistake {
  const offset = note.index + '<<'.length;
  const [start, end] = [offset + mistake.start, offset + mistake.end];
  const echo = /^>>\d+(?:[,.]\d+)*/.exec(answer.slice(end, end + CONTEXT_LENGTH))?.[0];
  if (!echo) return { ...mistake, start, end };
  const replacement = `${mistake.replacement}>>${mistake.replacement}`;
  return { ...mistake, start, end: end + echo.length, replacement };
}

/** Whether the expression makes its own percentage, as in "3 / 4 * 100 = 75%". */
function scalesItself({ expression }: Equation): boolean {
  const last = quantitiesIn(expression).at(-1)!;
  return last.value === 100 && !last.percent && operatorsIn(expression).at(-1) === '*';
}

function signature({ expression, result }: Equation): string {
  return `${formatExpression(expression)}=${result.value}`;
}

const SPEAKS_OF_ROUNDING = /\b(?:round\w*|whole|ceil\w*|floor|integer|at least)\b/i;
// How far a result may stray when it is an estimate, or when it was worked from rounded numbers.
const ESTIMATE_TOLERANCE = 0.1;
const ROUNDING_TOLERANCE = 0.011;
// If a tentative equation is out by more than this factor, it is taken to mean something else.
const MAX_TENTATIVE_RATIO = 1.5;

/**
 * Whether any reasonable interpretation makes the equation right. `nearby` is the text round it.
 */
function isAcceptable(equation: Equation, value: number, nearby: string): boolean {
  const { expression, result, nextExpression, tentative } = equation;
  const ratio = result.value / value;
  if (tentative && !(ratio < MAX_TENTATIVE_RATIO && ratio > 1 / MAX_TENTATIVE_RATIO)) return true;
  if (isConverted(value, quantitiesIn(expression), result)) return true;
  const stated = [
    result.value,
    ...(result.otherValues ?? []),
    ...runningValues(nextExpression ?? []),
  ];
  const isClose = toleranceFor(equation, nearby);
  const isPercent =
    result.percent || quantitiesIn(nextExpression ?? []).some(({ percent }) => percent);
  return INTERPRETATIONS.some((interpretation) => {
    const exact = evaluate(expression, interpretation);
    const meant = isPercent ? [exact, exact * 100] : [exact];
    return meant.some((candidate) => stated.some((each) => isClose(candidate, each)));
  });
}

/** A chain may carry a result on as any number of the next expression, or as its opening part. */
function runningValues(nextExpression: Lexeme[]): number[] {
  const openings = nextExpression.map((_, last) =>
    evaluate(nextExpression.slice(0, last + 1), STRICT),
  );
  const wholes = INTERPRETATIONS.map((interpretation) => evaluate(nextExpression, interpretation));
  const carried =
    nextExpression.length > 3 ? quantitiesIn(nextExpression).map(({ value }) => value) : [];
  return [...openings, ...wholes, ...carried];
}

function toleranceFor(
  equation: Equation,
  nearby: string,
): (exact: number, stated: number) => boolean {
  const { expression, result, approximate } = equation;
  const operands = quantitiesIn(expression);
  const isCarried = operands.some(
    ({ text, decimals }) => decimals > 1 && (approximate || /(?:33|6[67])$/.test(text)),
  );
  const isEstimate = approximate && (result.fraction || result.text.endsWith('0'));
  const share = isEstimate ? ESTIMATE_TOLERANCE : isCarried ? ROUNDING_TOLERANCE : 0;
  const step = result.fraction ? 0 : 10 ** -result.decimals;
  // Buses and boxes come whole, and are rounded whichever way the story needs.
  const eitherWay = SPEAKS_OF_ROUNDING.test(nearby) || (step === 1 && hasUnitWords(result));
  const mayDropDigits = eitherWay || step < 1 || operatorsIn(expression).includes('/');
  return (exact, stated) => {
    const noise = 1e-9 + Math.abs(exact) * 1e-15;
    const gap = Math.abs(exact - stated);
    if (!Number.isFinite(gap)) return false;
    if (gap <= Math.max(step / 2, share * Math.abs(exact)) + noise) return true;
    return gap < step - noise && (Math.abs(stated) < Math.abs(exact) ? mayDropDigits : eitherWay);
  };
}

type Groups = Record<string, string>;

/** A statement whose `result` code can work out. `correct` gives null where it is right. */
interface Statement {
  pattern: RegExp;
  correct: (groups: Groups) => { subject: string; value: string } | null;
}

const SHORT_NUMERAL = String.raw`\d{1,9}(?:,\d{3}){0,2}(?:\.\d{1,12})?`;
// Anywhere else the first number may be the tail of something larger: "the inverse of 3 mod 7".
const OPENS = String.raw`(?<=^|[.:,] |^[-*] |\b(?:so|then|and) )`;
const RESULT = String.raw`,? (?:is|=|equals|gives(?: us)?|becomes|we get) [*$€£]{0,3}(?<result>${SHORT_NUMERAL})(?=\*{0,2}(?:$|[.,;!](?!\d)))`;
const PLACES: Record<string, number> = {
  thousand: -3,
  hundred: -2,
  ten: -1,
  'whole number': 0,
  integer: 0,
  dollar: 0,
  tenth: 1,
  hundredth: 2,
  cent: 2,
  thousandth: 3,
};
const PRECISION = `to (?:the nearest (?<nearest>${Object.keys(PLACES).join('|')})|(?<places>[0-5]|${UNITS.slice(0, 6).join('|')}) decimal places?)`;

const withResult = (source: string): RegExp => new RegExp(source + RESULT, 'dgim');

const ROUNDING: Statement = {
  pattern: withResult(
    `${OPENS}(?:rounding )?[$€£]?(?<number>${SHORT_NUMERAL}),? (?:rounded )?(?<precision>${PRECISION})`,
  ),
  correct({ number, precision, nearest, places, result }) {
    const digits = nearest ? PLACES[nearest.toLowerCase()] : parseCount(places);
    const step = 10 ** -digits;
    // A tie may go either way, and 3.14 is a fair way to write 3.140.
    if (Math.abs(parseNumeral(result) - parseNumeral(number)) <= step * 0.500001) return null;
    const rounded = Math.round(parseNumeral(number) / step + 1e-9) * step;
    return {
      subject: `${number} rounded ${precision}`,
      value: rounded.toFixed(Math.max(0, digits)),
    };
  },
};

const REMAINDER: Statement = {
  pattern: withResult(
    String.raw`(?:\bremainder (?:when|of) (?=\d+ (?:is )?divided)|${OPENS}(?=\d+ mod))(?<dividend>\d{1,12}) (?:(?:is )?divided by|mod(?:ulo)?) (?<divisor>[1-9]\d{0,8})`,
  ),
  correct({ dividend, divisor, result }) {
    const left = Number(dividend) % Number(divisor);
    if (parseNumeral(result) % Number(divisor) === left) return null;
    return { subject: `The remainder of ${dividend} ÷ ${divisor}`, value: String(left) };
  },
};

/** Wrong roundings and remainders that are stated in words, with no equation. */
function mistakesInWords(answer: string, question: string): Mistake[] {
  const text = maskCode(answer);
  return [ROUNDING, REMAINDER].flatMap(({ pattern, correct }) =>
    [...text.matchAll(pattern)].flatMap(({ 0: found, groups, indices }) => {
      const right = correct(groups!);
      if (!right || question.includes(found)) return [];
      const [start, end] = indices!.groups!.result!;
      const message = `${right.subject} is ${right.value}, not ${groups!.result}.`;
      return { check: 'arithmetic', message, start, end, replacement: right.value };
    }),
  );
}

const MAX_DENOMINATOR = 1000;
const SYMBOLS: Record<Operator, string> = {
  '+': ' + ',
  '-': ' − ',
  '*': ' × ',
  '/': ' ÷ ',
  '^': '^',
  of: ' of ',
  beside: ' × ',
};

/** An expression in plain symbols, without its units. */
function formatExpression(expression: Lexeme[]): string {
  const parts = expression.map((lexeme) => {
    if (lexeme.kind === 'number') return `${lexeme.text}${lexeme.percent ? '%' : ''}`;
    if (lexeme.kind === 'root') return '√';
    if (lexeme.kind !== 'operator') return lexeme.kind === 'open' ? '(' : ')';
    const isFraction = lexeme.operator === '/' && lexeme.tight && expression.length > 3;
    return isFraction ? '/' : SYMBOLS[lexeme.operator];
  });
  return parts.join('').replace(/\(([\d.]+)\)/g, '$1');
}

/** The right value, in the style of the wrong one. */
function formatResult(value: number, result: Quantity, stated: string): string {
  const fraction = result.fraction ? asFraction(value, stated) : null;
  return fraction ?? asDecimal(value, result, stated);
}

function asDecimal(value: number, result: Quantity, stated: string): string {
  const isExact = Math.abs(value - Number(value.toFixed(6))) < 1e-9;
  const significant = 2 - Math.floor(Math.log10(Math.abs(value)));
  const isMoney = result.units.includes('dollars') && !Number.isInteger(Number(value.toFixed(6)));
  const digits = Math.abs(value).toLocaleString('en-US', {
    useGrouping: stated.includes(','),
    minimumFractionDigits: isMoney ? 2 : 0,
    maximumFractionDigits: isExact ? 6 : Math.min(12, Math.max(2, result.decimals, significant)),
  });
  // The currency sign of "-$5" lies inside the range that is replaced.
  return `${value < -1e-12 ? '-' : ''}${/^[-−–]([$€£])/.exec(stated)?.[1] ?? ''}${digits}`;
}

function asFraction(value: number, stated: string): string | null {
  const size = Math.abs(value);
  const isWhole = (number: number): boolean => Math.abs(number - Math.round(number)) < 1e-9;
  let bottom = 1;
  while (bottom <= MAX_DENOMINATOR && !isWhole(size * bottom)) bottom++;
  if (bottom === 1 || bottom > MAX_DENOMINATOR) return null;
  const whole = /^-?\d+[ \\¼-¾⅐-⅞]/.test(stated) ? Math.floor(size) : 0;
  const top = Math.round((size - whole) * bottom);
  const lead = `${value < 0 ? '-' : ''}${whole || ''}`;
  if (stated.includes('frac')) return `${lead}\\frac{${top}}{${bottom}}`;
  return `${lead}${whole ? ' ' : ''}${top}/${bottom}`;
}
