import type { Item, Score } from '../task.ts';
import {
  announcedIn,
  isDeniedAfter,
  isDeniedBefore,
  joined,
  NEGATOR,
  runsOf,
  standingIn,
  textAfter,
  textBefore,
  wordsOf,
  type Run,
  type Word,
} from './words.ts';

const MONTHS =
  'january february march april may june july august september october november december'.split(
    ' ',
  );

// With the midnight that a spreadsheet or pandas adds to a date.
const IN_DIGITS =
  /(?<![\w/.-])(?:(\d{4})([-/.])(\d\d?)\2(\d\d?)|(\d\d?)([-/.])(\d\d?)\6(\d{4}))(?:[ T]0?0:00(?::00)?)?(?![\d/]|[-.]\d)/g;

/** Writes each date in digits as "july 4 1776", unless it could be either of two dates. */
function withDatesSpelt(text: string): string {
  return text.replace(IN_DIGITS, (written, ...parts: string[]) => {
    const readings = readingsOf(parts);
    return readings.length === 1 ? readings[0] : written;
  });
}

/** Whether it holds a date such as 03/04/2024, which Britain and America read differently. */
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
// Words with a capital that may stand beside a name, and are no part of it.
const NO_NAME = new RegExp(
  '^(?:mr|mrs|ms|miss|dr|sir|dame|lord|lady|saint|st|king|queen|pope|emperor|president|minister|' +
    'general|captain|prof|professor|mt|mount|lake|river|planet|author|writer|poet|novelist|' +
    'playwright|painter|artist|composer|scientist|physicist|astronaut|jr|sr|i|an?|it|is|was|by|in|' +
    'on|at|to|from|of|with|so|but|and|yes|well|that|only|maybe|perhaps|probably|likely|' +
    'definitely|certainly|clearly|actually|obviously|surely|indeed|answer)$',
);
const SHOWN_CHARACTERS = 200;

/** Without "the", and with "4th of July", "Jul 4" and "July 4th" all as "july 4". */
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

/** Whether the run is the whole of a clause, or all that follows its "is". */
function standsAsAnswer(words: Word[], run: Run): boolean {
  const before = textBefore(words, run, 'clause');
  const opensClause = before === '' && words[run.start - 1]?.after !== ', ';
  const follows = /\b(?:is|was|are|were|called|named|by)$/.test(before);
  const ends = /^(?:$|(?:because|since)\b)/.test(textAfter(words, run, 'clause'));
  return (opensClause || follows) && ends;
}

function assertedRuns(phrase: Word[], reply: Word[], question: Word[]): Run[] {
  const asked = runsOf(phrase, question);
  const offered = asked.some(({ start, end }) =>
    [question[start - 1]?.text, question[end]?.text].includes('or'),
  );
  // Words of the question, and the letters that are also words, turn up in any reply.
  const cheap = asked.length > 0 || /^[ai]$/.test(joined(phrase));
  const wantsException = ASKS_FOR_EXCEPTION.test(joined(question));
  return runsOf(phrase, reply).filter((run) => {
    if (isDeniedBefore(reply, run) || (!wantsException && isDeniedAfter(reply, run))) return false;
    const picked = offered && run.start === 0 && reply[run.end]?.text !== 'or';
    return !cheap || picked || standsAsAnswer(reply, run);
  });
}

/** The 3 of "3 + 4". */
function isOperand(words: Word[], { start, end }: Run): boolean {
  const beside = [words[start - 1], words[end]];
  return /\d/.test(words[start].text) && beside.some((word) => OPERATOR.test(word?.text ?? ''));
}

/** "Emily Austen" holds the alias "Austen", but the alias "Jane Austen" shows that it is another. */
function isOtherName(words: Word[], run: Run, phrases: Word[][]): boolean {
  const name = words.slice(run.start, run.end);
  const known = phrases.flat().map(({ text }) => text);
  // An initial or a short form will do.
  const isKnown = ({ text }: Word): boolean =>
    known.some((other) => other.startsWith(text) || text.startsWith(other));
  return ([-1, 1] as const).some((step) => {
    const isShortForm = phrases.some((phrase) =>
      runsOf(name, phrase).some(({ start, end }) =>
        (step < 0 ? phrase.slice(0, start) : phrase.slice(end)).some(({ capital }) => capital),
      ),
    );
    const beside = namesBeside(words, step < 0 ? run.start : run.end - 1, step);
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

/** "Paris or Rome", "Paris, Rome or Bern". A comma before a lone "or" gives another name for it. */
function isOneOfSeveral(words: Word[], run: Run, phrases: Word[][]): boolean {
  const first = words[run.start];
  const isRival = (at: number): boolean => {
    const word = words[at] as Word | undefined;
    if (word?.sentence !== first.sentence) return false;
    if (phrases.some((phrase) => phrase.some(({ text }) => text === word.text))) return false;
    if (/^\d/.test(first.text)) return /^\d/.test(word.text);
    return word.capital || !first.capital;
  };
  const isFiller = (at: number): boolean =>
    /^(?:an?|maybe|perhaps|possibly)$/.test(words[at]?.text);
  const lead = run.start - (isFiller(run.start - 1) ? 2 : 1);
  if (words[lead]?.text === 'or' && words[lead - 1]?.after === ' ') return isRival(lead - 1);
  let at = run.end;
  while (words[at - 1].after === ', ' && words[at]?.text !== 'or' && isRival(at)) at++;
  if (words[at]?.text !== 'or') return false;
  const isHedged = /^(?:maybe|perhaps|possibly)$/.test(words[at + 1]?.text);
  if (at === run.end && words[at - 1].after !== ' ' && !isHedged) return false;
  return isRival(at + (isFiller(at + 1) ? 2 : 1));
}

/** Right if the reply asserts one of the accepted names. */
export function markName(reply: string, { input, target }: Item): Score {
  const standing = standingIn(reply);
  const answer = announcedIn(standing) ?? standing;
  const [words, question] = [comparable(answer), comparable(input)];
  const aliases = [target].flat();
  const phrases = aliases.map(phraseOf);
  const counts = (run: Run): boolean =>
    !isOperand(words, run) &&
    !isOtherName(words, run, phrases) &&
    !isOneOfSeveral(words, run, phrases);
  const found = aliases.find((alias, at) =>
    // An alias such as "%" has no words, so it can only be the whole answer.
    phrases[at].length > 0
      ? assertedRuns(phrases[at], words, question).some(counts)
      : answer && answer === alias.trim(),
  );
  if (found) return { value: 1, correct: true, extracted: found };
  const missed = { value: 0, correct: false, extracted: answer.slice(0, SHOWN_CHARACTERS) };
  const named = aliases.find((_, at) => runsOf(phrases[at], words).length > 0);
  if (!named) return missed;
  return {
    ...missed,
    note: `"${named}" appears, but is denied, echoes the question, or is not the whole answer.`,
  };
}
