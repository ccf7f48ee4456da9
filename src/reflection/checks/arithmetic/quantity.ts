export interface Quantity {
  kind: 'number';
  value: number;
  /** The number without separators, such as "1200.5" or "2 1/2". */
  text: string;
  decimals: number;
  percent: boolean;
  /** The words after it, such as "cookies per bag", and its currency sign. */
  units: string[];
  /** Letters that may be a unit or a variable, as in "11 g". */
  symbol?: string;
  fraction?: boolean;
  /** What else a number with stray commas, such as "17,42", may mean. */
  otherValues?: number[];
  remainder?: { value: number; start: number; end: number };
  /** The span of its digits and any minus sign. */
  start: number;
  end: number;
}

/** The source of a regular expression for units that cannot be taken for variables. */
export const UNIT_SYMBOL =
  'km|cm|mm|kg|mg|ml|lbs?|oz|ft|mph|hrs?|mins?|(?:second|minute|hour|day|week|month|year|mile|pound|gallon)s?|person';

const MULTIPLIER_WORD =
  /^(?:dozens?|hundreds?|thousands?|millions?|billions?|half|halves|thirds?|quarters?|pairs?|squared|cubed|factorial|mod|modulo|pi|twice|times|plus|minus|off|base|length|width|am|pm|o['’]clock)$/;

// Two different units of one family imply a conversion that the calculation does not show.
const [TIMES, ...OTHER_FAMILIES] = [
  ['sec', 'min', 'hour|hr', 'day', 'week', 'month', 'year'],
  ['inch', 'f(?:ee|oo)?t\\b', 'yard', 'mile', 'mm|millim', 'cm|centim', 'met(?:er|re)', 'km|kilom'],
  ['ounce|oz', 'pound|lb', 'ton', 'mg|millig', 'gram', 'kg|kilog'],
  ['ml|millil', 'lit(?:er|re)', 'cup', 'pint', 'quart', 'gallon', 'ounce|oz'],
  ['dollar', 'cent|penn', 'nickel', 'dime'],
].map((family) => family.map((unit) => new RegExp(`\\b(?:${unit})`)));
const ALL_UNITS = [TIMES, ...OTHER_FAMILIES].flat();

export const CONVERSION_FACTORS = [3, 7, 12, 16, 24, 52, 60, 100, 365, 1000, 3600];

export function isMeasure(words: string[]): boolean {
  return ALL_UNITS.some((unit) => unit.test(words.join(' ')));
}

export function hasUnitWords({ units }: Quantity): boolean {
  return units.some((unit) => unit !== 'dollars');
}

/**
 * Whether all have one unit, as in "3 pairs + 2 pairs = 5 pairs", so that its meaning does not
 * matter.
 */
export function shareOneUnit(quantities: Quantity[]): boolean {
  const unitOf = ({ units, symbol }: Quantity): string | undefined =>
    symbol ?? units.find((unit) => unit !== 'dollars');
  return new Set(quantities.map(unitOf)).size === 1;
}

/** Whether a unit may multiply the number, as in "3 dozen" and "2y". */
export function hidesAFactor({ units, symbol }: Quantity, all: Quantity[]): boolean {
  // Beside "60 km/h", the letter in "2 h" is no variable.
  const isUnit = all.some((other) => other.units.some((unit) => unit.endsWith(`/${symbol}`)));
  return (symbol !== undefined && !isUnit) || units.some((unit) => MULTIPLIER_WORD.test(unit));
}

export function mixedUnits(quantities: Quantity[]): 'none' | 'times' | 'others' {
  // A rate such as "60 miles/hour" shows its conversion.
  const amounts = quantities.map(({ units }) => units.join(' ').split(/\/|\bper\b/)[0]).join(' ');
  const mixes = (family: RegExp[]): boolean =>
    family.filter((unit) => unit.test(amounts)).length > 1;
  if (OTHER_FAMILIES.some(mixes)) return 'others';
  return mixes(TIMES) ? 'times' : 'none';
}

/** Whether the result alone has a unit, into which it was converted, as in "30 + 30 = 1 hour". */
export function isConverted(value: number, operands: Quantity[], result: Quantity): boolean {
  if (!isMeasure(result.units) || operands.some(({ units }) => isMeasure(units))) return false;
  const ratio = Math.max(value / result.value, result.value / value);
  return CONVERSION_FACTORS.some((factor) => Math.abs(ratio - factor) < 1e-9);
}
