// Compares what a program printed with what an answer says, in any of several languages.
import { finalNumber, plainAnswer } from './final-number.ts';
import { mentionsIn, valuesIn, type WrittenNumber } from './numbers.ts';
import { splitSentences } from './sentences.ts';

/** `mentions` is for an answer that has the result on its way, and ends on something else. */
export type Agreement = 'agrees' | 'mentions' | 'differs';

export interface Printed {
  text: string;
  /** Whether the program rounded to a whole number. */
  isRounded: boolean;
}

const NUMBER = /^[^\d\n-]{0,40}(-?\d[\d,]*(?:\.\d+)?(?:e[-+]?\d+)?)[^\d\n]{0,20}$/;
const CLOCK = /\b(\d\d?):([0-5]\d)(?::00)?(?: ?([ap])\.?m\b)?/gi;
const ISO_DATE = /\b(\d{4})-(\d\d)-(\d\d)(?: 00:00:00)?/g;
const TERM = /@?\p{L}+\d*|\d+(?:\.\d+)?/gu;
/** A rounded answer needs three significant digits. */
const MAX_GAP = 0.005;
const LOCALES = ['en', 'de', 'es', 'fr', 'it', 'pt', 'nl'];

/** Takes away Python's brackets and quotes, rounds an endless fraction, and spells a date. */
export function tidyResult(printed: string): string {
  const list = /^[[(](.*)[\])]$/.exec(printed)?.[1].replaceAll("'", '');
  return (list ?? printed)
    .replace(/\d+\.\d{11,}(?![\de])/g, (number) => shortened(Number(number)))
    .replace(/(?<=\d)\.0\b(?!\.)| 00:00:00$/g, '')
    .replace(/^\d{4}-\d\d-\d\d$/, (day) =>
      Date.parse(day)
        ? new Date(day).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' })
        : day,
    );
}

/** Six significant digits, or two decimals where that is more. */
function shortened(value: number): string {
  return String(Number(value < 1e4 ? value.toPrecision(6) : value.toFixed(2)));
}

/** It is strict, because a false "agrees" vouches for a wrong answer, and a false "differs" only costs time. */
export function agreementOf(answer: string, printed: Printed, request: string): Agreement {
  const number = NUMBER.exec(printed.text)?.[1];
  const result = termsIn(printed.text);
  if (number && !result.some(isOfCalendar)) {
    return compareNumber(answer, Number(number.replaceAll(',', '')), printed.isRounded, request);
  }
  const isSame = result.some(isOfCalendar)
    ? endsOnDate(answer, result, termsIn(request))
    : endsOnList(answer, result);
  return isSame ? 'agrees' : 'differs';
}

function compareNumber(
  answer: string,
  value: number,
  isRounded: boolean,
  request: string,
): Agreement {
  const isNear = ({ value: stated, text }: WrittenNumber): boolean => {
    const gap = Math.abs(stated - value);
    if (isRounded && gap <= 0.5) return true;
    if (Number.isInteger(value)) return gap < 0.005;
    // Either number may be the other one rounded.
    const places = Math.min(placesOf(text), Math.max(2, placesOf(String(value))));
    return gap <= Math.min(0.501 * 10 ** -places, MAX_GAP * Math.abs(value));
  };
  const final = finalNumber(answer, request);
  if (final && isNear(final)) return 'agrees';
  const given = valuesIn(plainAnswer(request));
  const isMentioned = (text = ''): boolean =>
    mentionsIn(plainAnswer(text)).some((each) => isNear(each) && !given.includes(each.value));
  // One sentence may answer two things, such as the tip and each person's share.
  if (isMentioned(splitSentences(answer).findLast((sentence) => /\d/.test(sentence))))
    return 'agrees';
  return isMentioned(answer) ? 'mentions' : 'differs';
}

function placesOf(numeral: string): number {
  return /\.(\d+)/.exec(numeral)?.[1].length ?? 0;
}

/** The last sentence that names a day or a time must have all of the result that is news. */
function endsOnDate(answer: string, result: string[], given: string[]): boolean {
  const closing = splitSentences(answer.replace(/(?<=\d)\.(?= \p{Lu})/gu, ''))
    .map(termsIn)
    .findLast((terms) => terms.some(isOfCalendar));
  if (!closing) return false;
  const isWeekday = (term: string): boolean => term.startsWith('@day');
  const isYear = (term: string): boolean => /^\d{4}$/.test(term);
  const core = result.filter((term) => !isWeekday(term) && !isYear(term));
  // A weekday or a year may go unsaid beside a new date, but it must not be another one.
  const isNew = core.some((term) => !given.includes(term));
  const isOptional = (term: string): boolean =>
    [isYear, ...(isNew ? [isWeekday] : [])].some((is) => is(term) && !closing.some(is));
  const news = result.filter((term) => isNew || isWeekday(term));
  const rivals = closing.filter(
    (term) => (isOfCalendar(term) || isYear(term)) && ![...result, ...given].includes(term),
  );
  const isLeftOpen = (term: string): boolean =>
    [isWeekday, isYear].some((is) => is(term) && !result.some(is));
  return (
    news.length > 0 &&
    news.every((term) => closing.includes(term) || isOptional(term)) &&
    rivals.every(isLeftOpen)
  );
}

/** The last time that the answer goes through the members, they must be in the result's order. */
function endsOnList(answer: string, members: string[]): boolean {
  const named = termsIn(answer.replace(/^\s*\d+[.)] /gm, '')).filter((term) =>
    members.includes(term),
  );
  return members.length > 0 && named.slice(-members.length).join() === members.join();
}

const isOfCalendar = (term: string): boolean => term.startsWith('@');

/** Words and numbers, in which months, weekdays and times of day each have one form. */
function termsIn(text: string): string[] {
  const plain = text
    .replace(ISO_DATE, (_, year, month, day) => `${day} @month${Number(month)} ${year}`)
    .replace(CLOCK, (_, hour, minute, half) => {
      const hours = half ? (hour % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
      return `@minute${hours * 60 + Number(minute)}`;
    });
  return (plain.match(TERM) ?? []).map((term) => {
    if (/^\d/.test(term)) return String(Number(term));
    // "May" is a month only with its capital.
    return (term !== 'may' && calendarNames().get(term.toLowerCase())) || term.toLowerCase();
  });
}

let names: Map<string, string> | undefined;

function calendarNames(): Map<string, string> {
  const named = (part: 'month' | 'weekday', count: number, locale: string): [string, string][] => {
    const { format } = new Intl.DateTimeFormat(locale, { [part]: 'long', timeZone: 'UTC' });
    return Array.from({ length: count }, (_, at) =>
      part === 'month'
        ? [format(Date.UTC(2001, at)).toLowerCase(), `@month${at + 1}`]
        : [format(Date.UTC(2001, 0, at + 1)).toLowerCase(), `@day${at + 1}`],
    );
  };
  return (names ??= new Map(
    LOCALES.flatMap((locale) => [...named('month', 12, locale), ...named('weekday', 7, locale)]),
  ));
}
