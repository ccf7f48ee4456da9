import { CLOSING_UNIT } from '../scorers/quantity.ts';
import { mentionsIn, plainText } from '../../../reflection/text/numbers.ts';
import { BadRow } from './cells.ts';
import { quote } from './table.ts';

export const DECIMAL_MARKS = ['point', 'comma'] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

// Around the digits: a sign and a currency before; an exponent, a per cent sign or a currency after.
const NUMBER =
  /^([-+−]?)(\p{Sc}? ?)([.,]?\d(?:[\d.,'’\s]{0,60}\d)?)(e[-+]?\d\d?)?(\s?[%\p{Sc}])?$/iu;
// As accounts write a negative number: (7) or 7-. With one comma and no more, (1,2) is a pair.
const NEGATIVE = /^\((?!\d+,\d+\))(.+)\)$|^(.+)-$/;
const IN_FULL = new Intl.NumberFormat('en', { useGrouping: false, maximumSignificantDigits: 15 });
const DIGITS = {
  point: /^(\d*|[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|[,'’\s]\d{3})+)(?:\.(\d+))?$/,
  comma: /^(\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,(\d+))?$/,
};

/** The answer of a worked solution that closes as GSM8K's do, or else the text itself. */
export function finalAnswer(text: string): string {
  return /(?:^|\s)####([^\n#]+)$/.exec(text)?.[1].trim() ?? text;
}

export function looksNumeric(text: string): boolean {
  return /^-?\d+\/\d+$/.test(text) || DECIMAL_MARKS.some((mark) => readAs(mark, text) !== null);
}

/** "12 km" as "12" and " km". Any other text is all `number`. */
export function splitUnit(text: string): { number: string; unit: string } {
  const unit = CLOSING_UNIT.exec(text)?.[0] ?? '';
  const number = text.slice(0, text.length - unit.length);
  // The number scorer takes a target with one number in it, which "3 times two" is not.
  const isQuantity = unit && looksNumeric(number) && mentionsIn(plainText(`1${unit}`)).length === 1;
  return isQuantity ? { number, unit } : { number: text, unit: '' };
}

/**
 * The mark that the answers themselves show, or else the one that the separator implies. Null where
 * they show both, or where nothing tells: semicolons and tabs are used with either.
 */
export function findDecimalMark(answers: string[], separator = ','): DecimalMark | null {
  const shown = DECIMAL_MARKS.filter((mark) => {
    const other = mark === 'point' ? 'comma' : 'point';
    return answers.some((text) => readAs(mark, text) !== null && readAs(other, text) === null);
  });
  if (shown.length > 0) return shown.length === 1 ? shown[0] : null;
  if (separator === ',') return 'point';
  return separator === ';' || answers.some((text) => /\d,\d/.test(text)) ? null : 'point';
}

/** A number with a decimal point and no grouping; any other text as it is. */
export function plainNumber(text: string, mark: DecimalMark | null): string {
  const readings = { point: readAs('point', text), comma: readAs('comma', text) };
  const { point, comma } = readings;
  if (point === null || comma === null || point === comma) return point ?? comma ?? text;
  if (mark) return readings[mark] ?? text;
  throw new BadRow(
    `The answer ${quote(text)} could be ${point} or ${comma}. ` +
      'Say whether the decimal mark is a point or a comma (--decimal).',
  );
}

function readAs(mark: DecimalMark, text: string): string | null {
  const parts = NUMBER.exec(text.normalize('NFKC').replace(NEGATIVE, '-$1$2'));
  const digits = parts && DIGITS[mark].exec(parts[3]);
  if (!digits) return null;
  const [, sign, currency, , exponent, suffix = ''] = parts;
  const whole = digits[1].replace(/\D/g, '') || '0';
  const fraction = digits[2]?.replace(/0+$/, '');
  const decimal = fraction ? `${whole}.${fraction}` : whole;
  const size = exponent ? IN_FULL.format(Number(decimal + exponent)) : decimal;
  return `${sign && sign !== '+' ? '-' : ''}${currency}${size}${suffix}`;
}
