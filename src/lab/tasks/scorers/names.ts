// Scores an answer that is a name, a date or a short phrase, by looking for each accepted alias.
import { binaryScore, type Item, type Score } from '../task.ts';
import {
  announcedIn,
  isDeniedAfter,
  isDeniedBefore,
  joined,
  NEGATOR,
  spansOf,
  withoutRetracted,
  textAfter,
  textBefore,
  wordsOf,
  type Span,
  type Word,
} from './words.ts';

const MONTHS =
  'january february march april may june july august september october november december'.split(
    ' ',
  );

// A date in digits may end with the midnight that a spreadsheet or pandas adds.
const IN_DIGITS =
  /(?<![\w/.-])(?:(\d{4})([-/.])(\d\d?)\2(\d\d?)|(\d\d?)([-/.])(\d\d?)\6(\d{4}))(?:[ T]0?0:00(?::00)?)?(?![\d/]|[-.]\d)/g;

/** Writes each date in digits as "july 4 1776", unless it could be either of two dates. */
function withDatesSpelt(text: string): string {
  return text.replace(IN_DIGITS, (written, ...parts: string[]) => {
    const readings = readingsOf(parts);
    return readings.length === 1 ? readings[0] : written;
  });
}

/** Whether a text holds a date such as 03/04/2024, which Britain and America read differently. */
export function hasAmbiguousDate(text: string): boolean {
  return [...text.matchAll(IN_DIGITS)].some(([, ...parts]) => readingsOf(parts).length > 1);
}

function readingsOf([year, , month, day, first, mark, second, lastYear]: string[]): string[] {
  const spelt = (y: string, m: string, d: string): string[] =>
    MONTHS[+m - 1] && +d >= 1 && +d <= 31 ? [`${MONTHS[+m - 1]} ${+d} ${y}`] : [];
  if (year) return spelt(year, month, day);
  // Those who write a date with dots put the day first.
  const monthFirst = mark === '.' ? [] : spelt(lastYear, first, second);
  return [...new Set([...spelt(lastYear, second, first), ...monthFirst])];
}

const DAY = /^(\d\d?)(?:st|nd|rd|th)?$/;
const ASKS_FOR_EXCEPTION = new RegExp(`\\b${NEGATOR}\\b`);
const OPERATOR = /^[+×÷^√]$/;
// These words may have a capital and stand beside a name without being part of it.
const NO_NAME = new RegExp(
  '^(?:mr|mrs|ms|miss|dr|sir|dame|lord|lady|saint|st|king|queen|pope|emperor|president|minister|' +
    'general|captain|prof|professor|mt|mount|lake|river|planet|author|writer|poet|novelist|' +
    'playwright|painter|artist|composer|scientist|physicist|astronaut|jr|sr|i|an?|it|is|was|by|in|' +
    'on|at|to|from|of|with|so|but|and|yes|well|that|only|maybe|perhaps|probably|likely|' +
    'definitely|certainly|clearly|actually|obviously|surely|indeed|answer)$',
);
const SHOWN_CHARACTERS = 200;

/** The words of a text without "the", and with "4th of July" or "Jul 4" written as "july 4". */
function comparable(text: string): Word[] {
  const all = wordsOf(withDatesSpelt(text));
  const monthOf = (word?: Word): string | undefined =>
    MONTHS.find((month) => [month, month.slice(0, 3)].includes(word?.text ?? ''));
  const words = all.filter(
    ({ text }, at) =>
      text !== 'the' && !(text === 'of' && monthOf(all[at + 1]) && DAY.test(all[at - 1]?.text)),
  );
  for (let at = 0; at + 1 < words.length; at++) {
    const pair = [words[at], words[at + 1]];
    const day = pair.map((word) => DAY.exec(word.text)?.[1]).find(Boolean);
    const month = day && pair.map(monthOf).find(Boolean);
    if (month) [words[at].text, words[++at].text] = [month, String(Number(day))];
  }
  return words;
}

function phraseOf(alias: string): Word[] {
  const words = comparable(alias);
  return words.length > 1 && /^an?$/.test(words[0].text) ? words.slice(1) : words;
}

/** Whether the span is the whole of a clause, or all that follows its "is". */
function standsAsAnswer(words: Word[], span: Span): boolean {
  const before = textBefore(words, span, 'clause');
  const opensClause = before === '' && words[span.start - 1]?.after !== ', ';
  const follows = /\b(?:is|was|are|were|called|named|by)$/.test(before);
  const ends = /^(?:$|(?:because|since)\b)/.test(textAfter(words, span, 'clause'));
  return (opensClause || follows) && ends;
}

function assertedSpans(phrase: Word[], reply: Word[], question: Word[]): Span[] {
  const asked = spansOf(phrase, question);
  const offered = asked.some(({ start, end }) =>
    [question[start - 1]?.text, question[end]?.text].includes('or'),
  );
  // Words of the question, and the letters that are also words, turn up in any reply.
  const isCommonplace = asked.length > 0 || /^[ai]$/.test(joined(phrase));
  const wantsException = ASKS_FOR_EXCEPTION.test(joined(question));
  return spansOf(phrase, reply).filter((span) => {
    if (isDeniedBefore(reply, span) || (!wantsException && isDeniedAfter(reply, span)))
      return false;
    const isChosen = offered && span.start === 0 && reply[span.end]?.text !== 'or';
    return !isCommonplace || isChosen || standsAsAnswer(reply, span);
  });
}

/** Whether a number is part of a sum, like the 3 of "3 + 4". */
function isOperand(words: Word[], { start, end }: Span): boolean {
  const beside = [words[start - 1], words[end]];
  return /\d/.test(words[start].text) && beside.some((word) => OPERATOR.test(word?.text ?? ''));
}

/** "Emily Austen" holds the alias "Austen", but the alias "Jane Austen" shows that it is another. */
function isOtherName(words: Word[], span: Span, phrases: Word[][]): boolean {
  const name = words.slice(span.start, span.end);
  const known = phrases.flat().map(({ text }) => text);
  // An initial or a short form will do.
  const isKnown = ({ text }: Word): boolean =>
    known.some((other) => other.startsWith(text) || text.startsWith(other));
  return ([-1, 1] as const).some((step) => {
    const isShortForm = phrases.some((phrase) =>
      spansOf(name, phrase).some(({ start, end }) =>
        (step < 0 ? phrase.slice(0, start) : phrase.slice(end)).some(({ capital }) => capital),
      ),
    );
    const beside = namesBeside(words, step < 0 ? span.start : span.end - 1, step);
    return isShortForm && beside.length > 0 && !beside.some(isKnown);
  });
}

/** The capitalised words that join the word at `from`, on one side of it. */
function namesBeside(words: Word[], from: number, step: -1 | 1): Word[] {
  const names: Word[] = [];
  for (let at = from + step; words[at]?.capital && names.length < 4; at += step) {
    const { text, after } = words[step < 0 ? at : at - 1];
    const isJoined = after === ' ' || (text.length === 1 && after === '. ');
    if (!isJoined || NO_NAME.test(words[at].text)) break;
    names.push(words[at]);
  }
  return names;
}

/** Finds a hedge such as "Paris or Rome". A comma before a lone "or" only gives another name. */
function isOneOfSeveral(words: Word[], span: Span, phrases: Word[][]): boolean {
  const first = words[span.start];
  const isRival = (at: number): boolean => {
    const word = words[at] as Word | undefined;
    if (word?.sentence !== first.sentence) return false;
    if (phrases.some((phrase) => phrase.some(({ text }) => text === word.text))) return false;
    if (/^\d/.test(first.text)) return /^\d/.test(word.text);
    return word.capital || !first.capital;
  };
  const isFiller = (at: number): boolean =>
    /^(?:an?|maybe|perhaps|possibly)$/.test(words[at]?.text);
  const lead = span.start - (isFiller(span.start - 1) ? 2 : 1);
  if (words[lead]?.text === 'or' && words[lead - 1]?.after === ' ') return isRival(lead - 1);
  let at = span.end;
  while (words[at - 1].after === ', ' && words[at]?.text !== 'or' && isRival(at)) at++;
  if (words[at]?.text !== 'or') return false;
  const isHedged = /^(?:maybe|perhaps|possibly)$/.test(words[at + 1]?.text);
  if (at === span.end && words[at - 1].after !== ' ' && !isHedged) return false;
  return isRival(at + (isFiller(at + 1) ? 2 : 1));
}

/** The answer is right if the reply asserts one of the accepted names. */
export function scoreName(reply: string, { input, target }: Item): Score {
  const standing = withoutRetracted(reply);
  const answer = announcedIn(standing) ?? standing;
  const [words, question] = [comparable(answer), comparable(input)];
  const aliases = [target].flat();
  const phrases = aliases.map(phraseOf);
  const counts = (span: Span): boolean =>
    !isOperand(words, span) &&
    !isOtherName(words, span, phrases) &&
    !isOneOfSeveral(words, span, phrases);
  const found = aliases.find((alias, at) =>
    // An alias such as "%" has no words, so it can only be the whole answer.
    phrases[at].length > 0
      ? assertedSpans(phrases[at], words, question).some(counts)
      : answer && answer === alias.trim(),
  );
  if (found) return binaryScore(true, found);
  const named = aliases.find((_, at) => spansOf(phrases[at], words).length > 0);
  const note =
    named && `"${named}" appears, but is denied, echoes the question, or is not the whole answer.`;
  return binaryScore(false, answer.slice(0, SHOWN_CHARACTERS), note);
}
