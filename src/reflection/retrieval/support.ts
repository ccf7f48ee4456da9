import { fencedBlocks } from '../text/markup.ts';
import { isWordOne, mentionsIn, plainText, valuesIn } from '../text/numbers.ts';
import { fold, termsOf, withMarksRead } from '../text/terms.ts';
import { bareWords, type Span, type TextSpan } from '../text/words.ts';
import { citableSentences, type Citation, type Passage } from './passage.ts';

interface Evidence {
  question: string;
  passages: Passage[];
  /** Everything that the user has written. Its names and numbers need no source. */
  userText?: string;
}

/** How well the passages support one sentence of an answer. */
export interface Support extends TextSpan {
  /** The sentence's names and numbers that no passage has. */
  unknown: Entity[];
  isSupported: boolean;
  /** The closest sentences of the passages, whether or not they support it. */
  closest: Citation[];
}

interface SourceSentence {
  passage: number;
  quote: Span;
  own: Set<string>;
  /** The rest of the passage, which says who "he" is. */
  around: Set<string>;
}

/** A name or a number in an answer. */
interface Entity extends Span {
  kind: 'name' | 'number';
  text: string;
}

const MIN_SHARE = 0.6;
const AROUND_CREDIT = 0.5;
/** A further sentence is cited only for this many words, or any two could be spliced into a claim. */
const MIN_FURTHER_TERMS = 3;
const MAX_CITED = 3;
const FRAGMENT_TERMS = 3;

/**
 * Compares words only, so it costs no tokens, but cannot tell when the same words mean something
 * else.
 */
export function assessSupport(
  answer: string,
  { question, passages, userText = question }: Evidence,
): Support[] {
  const lines = passages.flatMap(sourceSentencesOf);
  const everything = [userText, ...passages.map(fullTextOf)].join('\n');
  const results = resultsIn(answer);
  const [names, values] = [
    new Set(termsOf(everything)),
    [...possibleValuesIn(everything), ...results],
  ];

  return statementsIn(answer).flatMap((sentence, at, all) => {
    const own = comparableTerms(sentence.text).filter((term) => !results.includes(Number(term)));
    if (own.length === 0) return [];
    // A bare "In 1987." claims what the question says of it.
    const isBare = all.length === 1 && own.length <= FRAGMENT_TERMS;
    const terms = isBare ? [...new Set([...own, ...comparableTerms(question)])] : own;
    const { share, cited } = cover(terms, lines);
    const unknown = [...unknownNames(sentence, names), ...unknownNumbers(sentence, values)];
    const isAttested = !isBare || own.some((term) => cited.some((line) => line.own.has(term)));
    const isFaithful = unknown.length === 0 && !misquotes(sentence.text, everything);
    const { start, end } = sentence;
    return {
      ...sentence,
      unknown,
      isSupported: isFaithful && isAttested && share >= MIN_SHARE,
      closest: cited.map(({ passage, quote }) => ({ start, end, passage, quote })),
    };
  });
}

/** The share of a question's words that stand together in these passages. */
export function relevanceTo(question: string, passages: Passage[]): number {
  return cover(comparableTerms(question), passages.flatMap(sourceSentencesOf)).share;
}

/**
 * Greedy set cover: takes the sentence with most of the terms, then others for the terms that are
 * left.
 */
function cover(
  terms: string[],
  lines: SourceSentence[],
): { share: number; cited: SourceSentence[] } {
  const cited: SourceSentence[] = [];
  const credit = (term: string, among: SourceSentence[]): number => {
    if (among.some(({ own }) => own.has(term))) return 1;
    return among.some(({ around }) => around.has(term)) ? AROUND_CREDIT : 0;
  };
  const total = (among: SourceSentence[]): number =>
    terms.reduce((sum, term) => sum + credit(term, among), 0);
  while (cited.length < MAX_CITED) {
    const left = terms.filter((term) => credit(term, cited) < 1);
    const least = cited.length === 0 ? 1 : MIN_FURTHER_TERMS;
    const [best] = lines
      .filter(({ own }) => left.filter((term) => own.has(term)).length >= least)
      .map((line) => ({ line, total: total([...cited, line]) }))
      .sort((a, b) => b.total - a.total);
    if (!best) break;
    cited.push(best.line);
  }
  return { share: total(cited) / Math.max(1, terms.length), cited };
}

function sourceSentencesOf(passage: Passage, at: number): SourceSentence[] {
  const around = new Set(
    comparableTerms(`${passage.file}\n${passage.heading ?? ''}\n${passage.text}`),
  );
  return citableSentences(passage).map(({ text, ...quote }) => ({
    passage: at,
    quote,
    own: new Set(comparableTerms(withMarksRead(text))),
    around,
  }));
}

function fullTextOf({ file, heading = '', text }: Passage): string {
  return `${file}\n${heading}\n${text}`;
}

/** The terms of a text, with "twelve" as "12". */
function comparableTerms(text: string): string[] {
  const plain = plainText(text);
  const inFigures = mentionsIn(plain)
    .filter((mention) => !isWordOne(mention))
    .reduceRight(
      (all, { start, end, value }) => `${all.slice(0, start)} ${value} ${all.slice(end)}`,
      plain,
    );
  return termsOf(inFigures);
}

const SOURCE = String.raw`(?:text|passages?|documents?|sources?|files?|excerpts?|information|context)`;
const NOT = String.raw`(?:n['’]t| not|not)`;
const DECLINES = new RegExp(
  [
    String.raw`\b(?:${SOURCE}|it|they)\b[^.]{0,30}\bdo(?:es)?${NOT} (?:\w+ly )?(?:say|state|give|mention|specify|provide|contain|include|tell|answer)`,
    String.raw`\bnot (?:\w+ly )?(?:mentioned|stated|specified|given|provided|found|available) (?:\w+ )?in the (?:\w+ )?${SOURCE}`,
    String.raw`\bnot (?:\w+ly )?(?:mentioned|stated|specified|given|provided)\.?$`,
    String.raw`\b(?:is|are) (?:unknown|not known)\.?$`,
    String.raw`\bno (?:\w+ )?(?:information|mention|answer)\b`,
    String.raw`\bI(?: do| can| could| ca|['’]m| am)${NOT} (?:know|sure|find|see|tell|say|answer|have|provide|able)`,
  ].join('|'),
  'i',
);
const ASIDE =
  /^(?:#|I hope|Hope th|Let me know|Please let me|Feel free|If you (?:have|need|want|would)|I apologi[sz]e|(?:I['’]m |I am )?sorry|You(?:['’]re| are) (?:right|correct|welcome))|[?:][*_"”]*$/i;

/** Whether a text says that the sources lack the answer. */
export function declines(text: string): boolean {
  return DECLINES.test(text);
}

/** The sentences of an answer that assert something: no code, heading, question or courtesy. */
function statementsIn(answer: string): TextSpan[] {
  const code = fencedBlocks(answer);
  return citableSentences({ text: answer })
    .flatMap((sentence) => (declines(sentence.text) ? clausesOf(sentence) : sentence))
    .filter(
      ({ text, start, end }) =>
        !ASIDE.test(text) &&
        !declines(text) &&
        !code.some((block) => end > block.fenceStart && start <= block.start + block.code.length),
    );
}

/** "The text does not say, but it was in 1891" both declines and asserts. */
function clausesOf(sentence: TextSpan): TextSpan[] {
  const { text, start, end } = sentence;
  const turn = /[,;] (?:and|but|however,?|although|though) /.exec(text);
  if (!turn) return [sentence];
  const after = turn.index + turn[0].length;
  return [
    { text: text.slice(0, turn.index), start, end: start + turn.index },
    { text: text.slice(after), start: start + after, end },
  ];
}

const NAME = /(?<![\p{L}\d])\p{Lu}[\p{L}\p{M}]+(?:[ -]\p{Lu}[\p{L}\p{M}]+)*/gu;
const OPENS_CLAUSE = /(?:^|[:|"“(])[\s*_]*$/;
const HEDGED = /\b(?:about|around|roughly|approximately|nearly|almost|over|under|than|some) \D?$/i;
const ROUGH_SHARE = 0.1;
const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');
const ORDINAL = new RegExp(String.raw`\b(?:${ORDINALS.join('|')})\b`, 'gi');
/** "One of them" counts nothing, and "page 3" or "[2]" only points. */
const NO_QUANTITY = /^(?:one|half)$/i;
const POINTS = /(?:\b(?:page|passage|line|step) |\[)$/i;

/** Every value that a text gives, in figures or in words, however it may be read. */
function possibleValuesIn(text: string): number[] {
  const read = valuesIn(withMarksRead(text)).map(Math.abs);
  // Dates, times and codes: "2021-03-04", "9.30", "A320", "1.200,50".
  const parts = (text.match(/\d+/g) ?? []).map(Number);
  const continental = (text.match(/\d+(?:[. ]\d{3})*(?:,\d+)?/g) ?? []).map((figure) =>
    Number(figure.replace(/[. ]/g, '').replace(',', '.')),
  );
  const decimals = (text.match(/\d+\.\d+/g) ?? []).map(Number);
  const ranks = (text.match(ORDINAL) ?? []).map((word) => ORDINALS.indexOf(word.toLowerCase()) + 1);
  return [...read, ...parts, ...continental, ...decimals, ...ranks];
}

/** The results of an answer's calculations, which are left to the arithmetic check. */
function resultsIn(answer: string): number[] {
  const sides = plainText(answer).split('=').slice(1);
  return sides.flatMap((side) => mentionsIn(side).slice(0, 1)).map(({ value }) => Math.abs(value));
}

function unknownNumbers({ text, start }: TextSpan, known: number[]): Entity[] {
  return mentionsIn(text).flatMap((mention) => {
    const before = text.slice(0, mention.start);
    if (NO_QUANTITY.test(mention.text) || POINTS.test(before)) return [];
    const value = Math.abs(mention.value);
    const slack = HEDGED.test(before) && !isYear(mention.text) ? ROUGH_SHARE * value : 0;
    if (known.some((other) => Math.abs(other - value) <= slack)) return [];
    const span = { start: start + mention.start, end: start + mention.end };
    return { kind: 'number', text: mention.text, ...span };
  });
}

function unknownNames({ text, start }: TextSpan, known: Set<string>): Entity[] {
  return [...text.matchAll(NAME)].flatMap(({ 0: run, index }) => {
    const words = run.split(/[ -]/);
    // Any word has a capital at the start of a sentence, and a bold label has them throughout.
    const opens = OPENS_CLAUSE.test(text.slice(0, index));
    if (opens && /^[*_]*:/.test(text.slice(index + run.length))) return [];
    const sure = opens ? words.slice(1) : words;
    if (termsOf(sure.join(' ')).every((term) => known.has(term))) return [];
    const name = termsOf(words[0]).length > 0 ? run : run.slice(words[0].length + 1);
    const end = start + index + run.length;
    return { kind: 'name', text: name, start: end - name.length, end };
  });
}

function isYear(figure: string): boolean {
  return /^[12]\d{3}$/.test(figure);
}

/** A quotation runs to its closing mark, or else to the end of the sentence. */
const QUOTATION = /(?<=^|[\s(:])["“]([^"“”]+)/g;
const OMISSION = /…|\.{3}|\[[^[\]]*\]/;
/** Fewer words in quotation marks are a name or a term. */
const MIN_QUOTED_WORDS = 5;

/** Whether a sentence quotes words that do not stand in the text in that order. */
function misquotes(sentence: string, text: string): boolean {
  return [...sentence.matchAll(QUOTATION)]
    .flatMap(([, quoted]) => quoted.split(OMISSION).map((part) => bareWords(fold(part))))
    .some(
      (part) => part.split(' ').length >= MIN_QUOTED_WORDS && !bareWords(fold(text)).includes(part),
    );
}
