import { plainAnswer } from '../../../reflection/text/final-number.ts';
import { mentionsIn, type WrittenNumber } from '../../../reflection/text/numbers.ts';

/** A number, and the text that follows it, which may open with its unit. */
export interface Quantity extends WrittenNumber {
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
// An area or a rate is left as it stands.
const UNITS = MEASURES.flatMap((units, measure) =>
  Object.entries(units).map(([names, size]: [string, number]) => ({
    pattern: new RegExp(`^[ *-]*(?:${names})s?\\b(?![/^]| per\\b)`, 'i'),
    measure,
    size,
  })),
);

// A decimal stands for a fraction from this many places on: 0.333 is 1/3, but 0.3 is not.
const MIN_PLACES = 3;

/** The one number of a key, which may be a worked solution that closes with "#### 18". */
export function quantityIn(key: string): Quantity | null {
  const plain = plainAnswer(key.split('####').at(-1) ?? '');
  const [first, second] = mentionsIn(plain);
  if (!first || second || /[√π]|\d\^/.test(plain)) return null;
  return { ...first, after: plain.slice(first.end) };
}

/** Whether a key is a number and its unit, and no more: "12 km" is, and "12 Angry Men" is not. */
export function isQuantity(key: string): boolean {
  const bare = plainAnswer(key)
    .trim()
    .replace(/^\+|\.$/, '');
  const text = quantityIn(bare)?.text;
  return text === bare || text === bare.replace(CLOSING_UNIT, '');
}

export function hasUnit({ after }: Quantity): boolean {
  return UNITS.some(({ pattern }) => pattern.test(after));
}

/** Units count only where both have a known one. */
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

/** Floating point holds only 15 digits of a whole number. */
function wholeOf({ text }: WrittenNumber): bigint | null {
  const [, base, power = '1'] = /^(\d[\d,]*)(?:\^(\d{1,4}))?$/.exec(text) ?? [];
  return base ? BigInt(base.replaceAll(',', '')) ** BigInt(power) : null;
}

function shareOf({ value, percent }: WrittenNumber): number {
  return percent ? value / 100 : value;
}

/** Allows only for floating point, as in a key of 0.30000000000000004. */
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
