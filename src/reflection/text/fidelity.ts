import { kindOf } from '../gate/kind.ts';
import { finalNumber } from './final-number.ts';
import { VERBATIM, withoutListMarkers } from './markup.ts';
import { isWordOne, mentionsIn, plainText } from './numbers.ts';
import { splitSentences } from './sentences.ts';
import { termsOf } from './terms.ts';
import { yesOrNo } from './verdict.ts';

/**
 * How well a version keeps a draft's content. A `partial` one agrees with the draft as far as code
 * can tell, but omits or rewords things, so only the user can choose it.
 */
export type Fidelity = 'kept' | 'partial' | 'changed';

interface Context {
  question: string;
  /** Everything that the user has written, if that is more than the question. */
  userText?: string;
  /** Words that the version was not allowed to use. */
  forbidden?: string[];
  /** The version had to say more than the draft. */
  mustGrow?: boolean;
}

/**
 * How many new terms a rewrite may add, both to join its sentences and for each term that it lost.
 */
const SPARE_TERMS = 2;
const MAX_REQUEST = 200;

const PLEASANTRY =
  /^(?:(?:sure|certainly|of course|absolutely|okay)[!.]$|(?:sure, )?here(?:['’]s| is| are)\b.*:$|(?:i )?hope (?:this|that) helps|(?:please )?let me know if you (?:have|need|would)|is there anything else)/i;
const ASKS = /\?\W*$|^(?:who|what|when|where|which|name)\b/i;
const CHOICES = /\S{1,40} or \S{1,40}(?: \S{1,40})?\?/;
const HEDGE = /\b(?:may|might|could|would|about|or|if|than|unless|sure)\b|\?/i;
const CAPITALISED = /(?<![\p{L}\p{N}])\p{Lu}[\p{L}\p{M}]*/gu;
// Not a word that opens a sentence, a line, a quotation or what follows a label.
const INNER_CAPITAL = /(?<=[\p{Ll}\p{N},;] [*_]{0,2})\p{Lu}[\p{L}\p{M}]+/gu;
const LITERAL = new RegExp(
  String.raw`${VERBATIM.source}|\p{Sc}|(?<![\p{L}\p{N}])\p{L}+\d[\p{L}\d]*`,
  'gu',
);
const NEGATION = /\b(?:not?|never|none|nothing|neither|nor|cannot|without)\b|n['’]t\b/gi;
// These words carry a claim, although search treats them as stop words.
const RELATION =
  /\b(?:yes|before|after|above|below|over|under|more|most|until|since|only|first|up|down|off|out)\b/gi;

/** Compares by words, names and numbers. It knows no synonyms, so it errs towards `partial`. */
export function fidelityOf(draft: string, version: string, context: Context): Fidelity {
  const { question, userText = question, forbidden = [], mustGrow = false } = context;
  const [before, after] = [pointsOf(draft), pointsOf(version)];
  if (before.length === 0 || after.length === 0 || repeatsItself(after, before)) return 'changed';
  const [old, fresh] = [before.join('\n'), after.join('\n')];
  const [oldTerms, freshTerms] = [new Set(contentTerms(old)), new Set(contentTerms(fresh))];
  const isKept = (term: string): boolean => freshTerms.has(term);

  // An answer often opens with the words of its question, which say nothing new.
  const kind = kindOf(question, draft);
  const isOpen = kind === 'open';
  const asked = isOpen ? new Set<string>() : questionTerms(question);
  const [opening, ...rest] = before.map(contentTerms);
  const answering = opening.filter((term) => !asked.has(term));
  const claim = answering.length > 0 ? answering : opening;
  const points = [claim, ...rest];
  const said = new Set(points.flat());

  const known = new Set([...oldTerms, ...contentTerms(userText)]);
  const entities = entitiesOf(old, CAPITALISED).filter((term) => said.has(term));
  const invents = entitiesOf(fresh, INNER_CAPITAL).some((term) => !known.has(term));
  // Any text to be worked on comes after this, and is no echo of the request.
  const request = contentTerms(question.split(/[:\n]/)[0].slice(0, MAX_REQUEST));
  const agrees = isOpen
    ? [...said].some((term) => isKept(term) && !request.includes(term))
    : kind === 'working'
      ? finalNumber(draft, question)?.value === finalNumber(version, question)?.value
      : (yesOrNo(old) !== undefined && yesOrNo(fresh) !== undefined) ||
        (essentialTerms(claim, answering, entities).every(isKept) && claim.some(isKept));
  const [negations, newNegations] = [old, fresh].map(countNegations);
  const flips = !isOpen && countNegations(before[0]) > 0 !== countNegations(after[0]) > 0;

  const banned = forbidden.flatMap(contentTerms);
  const excused = new Set(isOpen ? banned : []);
  const lost = [...said].filter((term) => !isKept(term));
  const added = [...freshTerms].filter((term) => !oldTerms.has(term));
  const unasked = added.filter((term) => !known.has(term));
  const keepsAll =
    lost.every((term) => excused.has(term)) &&
    (mustGrow || (!invents && unasked.length <= SPARE_TERMS * (1 + lost.length)));
  const onlyTightens =
    added.length === 0 &&
    (isOpen || claim.every(isKept)) &&
    points.every((point) => 2 * point.filter(isKept).length >= point.length);
  const keepsNegations = mustGrow ? newNegations >= negations : newNegations === negations;
  // In another order, "Ann owes Bob" would pass for "Bob owes Ann", and one choice for the other.
  const choices = isOpen ? [] : contentTerms(CHOICES.exec(question)?.[0] ?? '');
  const placed = new Set([...entities, ...choices.filter((term) => oldTerms.has(term))]);
  const orderIn = (terms: Set<string>): string =>
    String([...terms].filter((one) => placed.has(one)));
  const keepsOrder = orderIn(freshTerms) === orderIn(oldTerms);
  // A forbidden name or number may be the very answer.
  if (flips || (!isOpen && banned.some((term) => entities.includes(term)))) return 'changed';
  if ((keepsAll || onlyTightens) && keepsNegations && keepsOrder) return 'kept';
  return agrees && !invents ? 'partial' : 'changed';
}

/** The first of `answers` that `text` merely puts among the words of the question, in one sentence. */
export function restatedIn(text: string, answers: string[], question: string): string | undefined {
  const isPlain = sentencesOf(text).length === 1 && countNegations(text + question) === 0;
  if (!isPlain || HEDGE.test(text)) return undefined;
  const asked = questionTerms(question);
  const rest = String(contentTerms(text).filter((term) => !asked.has(term)));
  return rest ? answers.find((answer) => String(contentTerms(answer)) === rest) : undefined;
}

/** Whether a text holds more than pleasantries such as "Sure! Here is your poem:". */
export function hasContentOfItsOwn(text: string): boolean {
  return pointsOf(text).length > 0 || entitiesOf(text, INNER_CAPITAL).length > 0;
}

/** Whether a text has a sentence twice, more often than `earlier` did. */
export function repeatsItself(sentences: string[], earlier: string[] = []): boolean {
  const repeats = (all: string[]): number =>
    all.length - new Set(all.map((sentence) => String(contentTerms(sentence)))).size;
  return repeats(sentences) > repeats(earlier);
}

/** The names and numbers of a text as it writes them, to ask that a rewrite keep them. */
export function namedIn(text: string): string[] {
  const figures = withoutListMarkers(text).match(/\p{Sc}?\d+(?:[.,:]\d+)*%?/gu) ?? [];
  return [...new Set([...(text.match(INNER_CAPITAL) ?? []), ...figures])];
}

/** The sentences that say something. */
export function pointsOf(text: string): string[] {
  return sentencesOf(withoutListMarkers(text)).filter(
    (sentence) =>
      !PLEASANTRY.test(sentence) && (contentTerms(sentence)[0] ?? countNegations(sentence)),
  );
}

/** What a shorter answer must still hold: the first name or number, or a choice among the given. */
function essentialTerms(claim: string[], answering: string[], entities: string[]): string[] {
  const named = answering.filter((term) => entities.includes(term));
  return (answering.length > 0 ? named : claim).slice(0, 1);
}

function sentencesOf(text: string): string[] {
  return splitSentences(text, { cautious: true });
}

function questionTerms(question: string): Set<string> {
  const asking = sentencesOf(question).filter((sentence) => ASKS.test(sentence));
  return new Set(contentTerms(asking.join('\n')));
}

const countNegations = (text: string): number => text.match(NEGATION)?.length ?? 0;

/** Distinct terms in the order of the text: words by their stem, numbers by their value. */
function contentTerms(text: string): string[] {
  const terms = piecesOf(text).flatMap(({ text: piece, isExact }) =>
    isExact ? piece : piece.split(/\s+/).flatMap(wordTermsOf),
  );
  return [...new Set(terms)];
}

function wordTermsOf(word: string): string[] {
  const relations = word.toLowerCase().match(RELATION) ?? [];
  return [...relations, ...termsOf(word.replace(NEGATION, ''))];
}

/** Numbers, addresses, code, and the words that `capitals` takes for names. */
function entitiesOf(text: string, capitals: RegExp): string[] {
  const names = new Set((text.match(capitals) ?? []).flatMap(termsOf));
  const exact = new Set(
    piecesOf(text).flatMap(({ text: piece, isExact }) => (isExact ? piece : [])),
  );
  return contentTerms(text).filter((term) => names.has(term) || exact.has(term));
}

interface Piece {
  text: string;
  /** A literal or a number's value, which is compared as it stands. */
  isExact: boolean;
}

function piecesOf(text: string): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (const { 0: literal, index } of text.matchAll(LITERAL)) {
    pieces.push(...withNumbersRead(text.slice(from, index)), {
      text: literal.toLowerCase(),
      isExact: true,
    });
    from = index + literal.length;
  }
  return [...pieces, ...withNumbersRead(text.slice(from))];
}

function withNumbersRead(text: string): Piece[] {
  const plain = plainText(text);
  const pieces: Piece[] = [];
  let [from, century] = [0, 0];
  for (const mention of mentionsIn(plain)) {
    if (isWordOne(mention)) continue;
    const { text: written, value, percent, start, end } = mention;
    const isSpelt = !/\d/.test(written);
    // "Nineteen forty-five" is one year.
    const isYear = century > 0 && isSpelt && value >= 10 && value < 100 && start === from + 1;
    if (isYear) pieces.pop();
    else pieces.push({ text: plain.slice(from, start), isExact: false });
    pieces.push({
      text: `${isYear ? century + value : value}${percent ? '%' : ''}`,
      isExact: true,
    });
    [from, century] = [end, isSpelt && !isYear && value > 10 && value <= 20 ? value * 100 : 0];
  }
  return [...pieces, { text: plain.slice(from), isExact: false }];
}
