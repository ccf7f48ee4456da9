import { valueOfWords } from '../../../text/numbers/words.ts';

// Far narrower than the numbers of a sum: this stands many times over in every pattern.
const DIGIT = '(?:one|two|three|four|five|six|seven|eight|nine)';
const BELOW_100 = `(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[- ]${DIGIT})?|(?:thir|four|fif|six|seven|eigh|nine)teen|ten|eleven|twelve|${DIGIT})`;

/** The source of a pattern for a whole number, as a prompt would give a count. */
export const NUMBER = `(?:\\d{1,3},\\d{3}|\\d{1,6}|(?:a |one )?single|a dozen|(?:a|${DIGIT}) (?:hundred|thousand)(?: (?:and )?${BELOW_100})?|${BELOW_100})`;

export function valueOf(number: string): number {
  if (/single/i.test(number)) return 1;
  if (/dozen/i.test(number)) return 12;
  return /\d/.test(number) ? Number(number.replace(',', '')) : valueOfWords(number);
}
