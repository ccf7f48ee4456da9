import { BULLET, isListItem, ITEM_NUMBER, withoutListMarkers } from '../../text/markup.ts';
import { endsWithStop, sentencesIn, splitSentences } from '../../text/sentences.ts';
import { hasLetterOrDigit } from '../../text/words.ts';

/** What a rule can count, each with the name that a message gives it. */
export const UNIT_NAMES = {
  characters: 'character',
  words: 'word',
  sentences: 'sentence',
  lines: 'line',
  paragraphs: 'paragraph',
  bullets: 'bullet point',
  numbered: 'numbered item',
  items: 'list item',
};
export type Unit = keyof typeof UNIT_NAMES;

const BULLETED = new RegExp(String.raw`^${BULLET}\s+\S`);
const NUMBERED = new RegExp(String.raw`^${ITEM_NUMBER}\s+\S`);

/** The lines that say something: blank lines, rules and bare fences are left out. */
function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(hasLetterOrDigit);
}

export function countOf(unit: Unit, text: string): number {
  const lines = linesOf(text);
  switch (unit) {
    case 'characters':
      return [...text.trim()].length;
    case 'words':
      return withoutListMarkers(text)
        .split(/[\s—]+/)
        .filter(hasLetterOrDigit).length;
    case 'sentences':
      return sentencesIn(text).length;
    case 'lines':
      return lines.length;
    case 'paragraphs':
      return text.split(/\n[^\S\n]*\n/).filter(hasLetterOrDigit).length;
    case 'bullets':
      return lines.filter((line) => BULLETED.test(line)).length;
    case 'numbered':
      return lines.filter((line) => NUMBERED.test(line)).length;
    case 'items':
      // Bullets under numbered items, or indented under other bullets, are their details.
      return (
        countOf('numbered', text) || text.split('\n').filter((line) => BULLETED.test(line)).length
      );
  }
}

/** The lowest and the highest count that a reasonable reader could make. */
interface CountRange {
  low: number;
  high: number;
}

const DIVIDER = /^[ \t]*(?:[-*_=~][ \t]*){3,}$/m;
const TITLE = /^(?:#|<<.*>>$|[*_]{1,2}[^*_]+[*_]{1,2}:?$|(?:title|subject):)/i;
const GREETING = /^(?:dear|hi|hello|hey|to whom)\b[^?]{0,50}[,:!]$/i;
const SIGN_OFF =
  /^(?:yours|sincerely|best|regards|kind regards|warm|love|thanks|thank you|cheers|with|many thanks)\b[^.?]{0,30}[,!]?$/i;
const POSTSCRIPT = /^\W{0,3}p\.? ?(?:p\.? ?)?s\b/i;
const HTML = /<\/(?:p|li|div|html)>/i;
const MAX_SIGNATURE_LINES = 5;
const MAX_TITLE_WORDS = 10;

/** A text without its title, lead-in, greeting, signature and postscript, which nobody counts. */
export function bodyOf(text: string): string {
  const lines = text.trim().split('\n');
  const said = lines.map((line) => line.trim());
  const postscript = said.findIndex((line, at) => at > 0 && POSTSCRIPT.test(line));
  const end = postscript < 0 ? lines.length : postscript;
  const signOff = said.findLastIndex(
    (line, at) =>
      at > 0 &&
      at < end &&
      SIGN_OFF.test(line) &&
      said[at - 1] === '' &&
      said.slice(at, end).filter(Boolean).length <= MAX_SIGNATURE_LINES,
  );
  // Addresses and a date may stand above it, but no sentence.
  const greeting = said.findIndex(
    (line, at) => GREETING.test(line) && !said.slice(0, at).some((above) => endsWithStop(above)),
  );
  const isHeading = (line: string, at: number): boolean =>
    at <= greeting ||
    TITLE.test(line) ||
    (at === 0 && line.endsWith(':')) ||
    (at === 0 &&
      said[1] === '' &&
      !isListItem(line) &&
      !endsWithStop(line) &&
      countOf('words', line) <= MAX_TITLE_WORDS);
  const body = lines
    .slice(0, signOff < 0 ? end : signOff)
    .filter((_, at) => !isHeading(said[at], at));
  return body.join('\n').trim() || text;
}

/** Null where the text is not laid out so that code can count this. */
export function countRangeOf(unit: Unit, text: string): CountRange | null {
  if (HTML.test(text) || (unit === 'items' && !isOneList(text))) return null;
  const counts = [countOf(unit, text), ...otherCounts(unit, text)];
  return { low: Math.min(...counts), high: Math.max(...counts) };
}

function otherCounts(unit: Unit, text: string): number[] {
  const body = bodyOf(text);
  switch (unit) {
    case 'characters':
    case 'lines':
      return [countOf(unit, body)];
    case 'words':
      // Some count "well-known" and "don't" as two.
      return [countOf(unit, body), text.match(/[\p{L}\p{M}\p{N}]+/gu)?.length ?? 0];
    case 'sentences':
      return [minSentences(body)];
    case 'paragraphs': {
      const parts = DIVIDER.test(text) ? [text, body].map(partsIn) : [];
      return [countOf(unit, body), ...parts];
    }
    default:
      // Indented items are the details of the one above.
      return [countOf(unit, text.replace(/^(?: {2}|\t).*/gm, '')) || countOf(unit, text)];
  }
}

function partsIn(text: string): number {
  return text.split(DIVIDER).filter((part) => part.trim()).length;
}

/** A full stop that may be an abbreviation's ends nothing, and nor does a line of verse. */
function minSentences(text: string): number {
  const closed = splitSentences(text, { cautious: true }).filter(
    (one, at, all) => endsWithStop(one) || isListItem(one) || at === all.length - 1,
  );
  return Math.min(closed.length, countOf('sentences', text));
}

/** Several lists are the details of several things, such as the steps of two recipes. */
function isOneList(text: string): boolean {
  const lines = text.split('\n').filter((line) => line.trim() && !/^(?: {2}|\t)/.test(line));
  const numbers = lines.filter((line) => NUMBERED.test(line)).map((line) => /\d+/.exec(line)![0]);
  if (numbers.length > 0) return numbers.length > 1 && numbers.every((n, at) => +n === at + 1);
  const span = lines.slice(lines.findIndex(isListItem), lines.findLastIndex(isListItem) + 1);
  return span.length > 1 && span.every(isListItem);
}
