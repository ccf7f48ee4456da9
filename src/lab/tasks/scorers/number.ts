import {
  finalNumber,
  plainAnswer,
  type FinalNumber,
} from '../../../reflection/text/final-number.ts';
import {
  isUnworked,
  mentionsIn,
  plainText,
  type WrittenNumber,
} from '../../../reflection/text/numbers.ts';
import { binaryScore, userPrompt, type Item, type Score, type Scorer } from '../task.ts';

/** A number, and the text that follows it, which may open with its unit. */
interface Quantity extends WrittenNumber {
  after: string;
}

/** A unit or a thing counted. Without a space only a usual unit will do, since "5x" is algebra. */
export const CLOSING_UNIT =
  /(?<=\d)(?: ?(?:[kcm]?m|[km]?g|m?[lL]|°[CF]?|[kM]?[NJWV]|[kMG]?Hz)| (?![ap]m$|pi$|[abcnxyz]$)[a-z]+(?: [a-z]+)?)(?:\/[a-z]+)?(?:\^?[²³]|\^[23])?$/;

// For each thing that is measured, its units and their sizes.
const MEASURES = [
  {
    'mm|millimet(?:re|er)': 1,
    'cm|centimet(?:re|er)': 10,
    'm|met(?:re|er)': 1e3,
    'km|kilomet(?:re|er)': 1e6,
    'inch|inches': 25.4,
    'ft|foot|feet': 304.8,
    'yd|yard': 914.4,
    'mi|mile': 1_609_344,
  },
  { 'mg|milligram': 1, 'g|gram': 1e3, 'kg|kilo|kilogram': 1e6, tonne: 1e9 },
  { 'ml|millilit(?:re|er)': 1, 'l|lit(?:re|er)': 1e3 },
  { 's|sec|second': 1, 'min|minute': 60, 'h|hr|hour': 3600, day: 86_400, week: 604_800 },
  { month: 1, 'yr|year': 12 },
];
// An area or a rate is not converted.
const UNITS = MEASURES.flatMap((units, measure) =>
  Object.entries(units).map(([names, size]: [string, number]) => ({
    pattern: new RegExp(`^[ *-]*(?:${names})s?\\b(?![/^]| per\\b)`, 'i'),
    measure,
    size,
  })),
);

// A decimal stands for a fraction from this many places on: 0.333 is 1/3, but 0.3 is not.
const MIN_PLACES = 3;

/** The one number of a target, which may be a worked solution that closes with "#### 18". */
export function quantityIn(key: string): Quantity | null {
  const plain = plainAnswer(key.split('####').at(-1) ?? '');
  const [first, second] = mentionsIn(plain);
  if (!first || second || /[√π]|\d\^/.test(plain)) return null;
  return { ...first, after: plain.slice(first.end) };
}

/** Whether a target is a number and its unit, and no more: "12 km" is, and "12 Angry Men" is not. */
export function isQuantity(key: string): boolean {
  const bare = plainAnswer(key)
    .trim()
    .replace(/^\+|\.$/, '');
  const text = quantityIn(bare)?.text;
  return text === bare || text === bare.replace(CLOSING_UNIT, '');
}

function hasUnit({ after }: Quantity): boolean {
  return UNITS.some(({ pattern }) => pattern.test(after));
}

/** Units are converted only where both quantities have a known one. */
export function isSameQuantity(given: Quantity, key: Quantity): boolean {
  const [from, to] = [given, key].map(({ after }) =>
    UNITS.find(({ pattern }) => pattern.test(after)),
  );
  if (from && to && from !== to) {
    return from.measure === to.measure && isClose(given.value * from.size, key.value * to.size);
  }
  const [a, b] = [wholeOf(given), wholeOf(key)];
  if (a !== null && b !== null) return a === b;
  if (isClose(given.value, key.value) || rounds(given, key) || rounds(key, given)) return true;
  return given.percent !== key.percent && isClose(shareOf(given), shareOf(key));
}

/** Reads a whole number exactly, because floating point holds only 15 digits. */
function wholeOf({ text }: WrittenNumber): bigint | null {
  const [, base, power = '1'] = /^(\d[\d,]*)(?:\^(\d{1,4}))?$/.exec(text) ?? [];
  return base ? BigInt(base.replaceAll(',', '')) ** BigInt(power) : null;
}

function shareOf({ value, percent }: WrittenNumber): number {
  return percent ? value / 100 : value;
}

/** Allows only for floating point, as in a target of 0.30000000000000004. */
function isClose(a: number, b: number): boolean {
  if (Number.isInteger(a) && Number.isInteger(b)) return a === b;
  return Math.abs(a - b) <= 4 * Number.EPSILON * Math.abs(b);
}

function rounds(decimal: WrittenNumber, fraction: WrittenNumber): boolean {
  const places = /\.(\d+)$/.exec(decimal.text)?.[1].length ?? 0;
  if (places < MIN_PLACES || !fraction.text.includes('/')) return false;
  const gap = Math.abs(decimal.value - fraction.value);
  return !Number.isInteger(decimal.value) && gap <= 0.5 * 10 ** -places;
}

// The 2 of "2π", "2x", "log 2", "π/2" or "3 + 2" is not the answer 2.
const TERM = String.raw`(?:[\dπθ]|\b[b-z]\b)`;
const PART_BEFORE = new RegExp(
  String.raw`(?:(?:${TERM}|\)) ?[-+×÷*/] ?\(?|(?:^|\s)[b-z] ?[<>≤≥] ?|[√±π] ?\(?|\b(?:log|ln|exp|sin|cos|tan) ?\(?|\d[:,])$`,
);
const PART_AFTER = new RegExp(
  String.raw`^(?: ?(?:[πθ√±]|pi\b)|[abeinxyz]{1,2}\b(?<!in)(?! (?:as|more|\w+er)\b)|\^[a-z(]|[:,]\d|\)? ?[-+×÷*] ?\(?${TERM}|/[πxyn]\b)`,
);

// "More than 12" is not 12, though "no more than 12" answers a question about the most.
const BOUND_BEFORE = /\b(?:is|be|are) (?:more|greater|less|fewer) than \**$/i;

// What stands between two answers: "12 or 15", "x = 2 or maybe x = 3", "between 12 and 15".
const OR =
  /^(?: ?[a-z]+){0,2}[,.]? \(?(?:or|and\/or)(?: maybe| perhaps| possibly)? (?:[a-z] ?= ?)?$/i;
const AND = /^(?:,|;|,? and| to) (?:[a-z] ?= ?)?$/;
const OPENS_LIST = /(?:^\(?|\b(?:is|are|be|between) |[:=] ?|\d, )$/;
const ENDS_MEMBER = /^(?:$|[.,;)\n]| (?:and|or)\b)/;

export const numberScorer: Scorer = {
  id: 'number',
  label: 'the final number, however it is written',
  graded: false,
  maxTokens: 400,
  // Small models do better on the bare question than when told to show their steps.
  prompt: (item) => userPrompt(item, item.input),

  async validateItem(item) {
    if (targetsOf(item).length > 0) return null;
    return `The answer ${JSON.stringify(item.target)} is not one number. Correct it, or choose another scorer.`;
  },

  score: async (reply, item) => scoreNumber(reply, item),
};

export function scoreNumber(reply: string, item: Item): Score {
  const found = finalNumber(reply, item.input);
  if (!found) return binaryScore(false, '', 'The reply holds no number.');
  const targets = targetsOf(item);
  const isRight = (given: Quantity): boolean => targets.some((key) => isSameQuantity(given, key));
  const note = objectionTo(found, item, isRight);
  return binaryScore(!note && isRight(found), found.text, note);
}

function targetsOf({ target }: Item): Quantity[] {
  return [target].flat().flatMap((key) => quantityIn(key) ?? []);
}

/** Says why this number is not an answer, whatever its value. */
function objectionTo(
  found: FinalNumber,
  { input }: Item,
  isRight: (given: Quantity) => boolean,
): string | null {
  const { before, after, text, isBoxed } = found;
  if (isUnworked(found) && plainText(input).includes(text)) {
    return 'The answer only repeats the expression in the question.';
  }
  // Outside a box, "5!" is an exclamation.
  if (PART_BEFORE.test(before) || PART_AFTER.test(after) || (isBoxed && after.startsWith('!'))) {
    return 'The number is only a part of the answer.';
  }
  if (BOUND_BEFORE.test(before)) return 'The number is only a bound on the answer.';
  const isRival = (other: Quantity): boolean => !isRight(other) && !restates(found, other);
  return listedWith(found).some(isRival) ? 'The reply gives more than one answer.' : null;
}

/** The neighbours of the final number, where it is in a list of answers. */
function listedWith(found: FinalNumber): Quantity[] {
  const [before, after] = [found.before, found.after].map((text) => text.replaceAll('*', ''));
  const listed: Quantity[] = [];
  const [previous, next] = [mentionsIn(before).at(-1), mentionsIn(after).at(0)];
  if (previous) {
    const [lead, gap] = [before.slice(0, previous.start), before.slice(previous.end)];
    const isList = OPENS_LIST.test(lead) && (ENDS_MEMBER.test(after) || !gap.startsWith(','));
    if (OR.test(gap) || (AND.test(gap) && isList)) listed.push({ ...previous, after: gap });
  }
  if (next) {
    const [gap, rest] = [after.slice(0, next.start), after.slice(next.end)];
    const isList = ENDS_MEMBER.test(rest) || gap === ' to ';
    if (OR.test(gap) || (AND.test(gap) && isList)) listed.push({ ...next, after: rest });
  }
  return listed;
}

/** Whether two numbers are one answer, as in "90 minutes or 1.5 hours" and "2/3 or 0.67". */
function restates(a: Quantity, b: Quantity): boolean {
  if (isSameQuantity(a, b)) return true;
  const isRounded = (from: Quantity, { text, value, percent }: Quantity): boolean => {
    const places = /\.(\d+)/.exec(text)?.[1].length ?? 0;
    const exact = from.value * (percent && !from.percent ? 100 : 1);
    return (places > 0 || percent) && Math.abs(exact - value) <= 0.5 * 10 ** -places;
  };
  const [first, second] = [a, b].map(({ after }) => /^ (?!or\b|and\b)([a-z]{3})/.exec(after)?.[1]);
  const inOtherUnits = first !== second && Boolean(first && second) && !(hasUnit(a) && hasUnit(b));
  const inCents = first !== second && [first, second].includes('cen');
  return inOtherUnits || inCents || isRounded(a, b) || isRounded(b, a);
}
