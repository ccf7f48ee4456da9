import { mentionsIn, plainText } from '../text/numbers/written.ts';
import type { Citation, Passage, Span } from './passage.ts';
import { misquotes } from './quotations.ts';
import { sentencesInSource, type Sentence } from './sentences.ts';
import { resultsIn, strangeNames, strangeNumbers, valuesIn, type Specific } from './specifics.ts';
import { statementsIn } from './statements.ts';
import { termsOf, withMarksRead } from './terms.ts';

export interface Grounds {
  question: string;
  passages: Passage[];
  /** What the person has written so far. Its names and numbers need no source. */
  given?: string;
}

/** What the passages make of one sentence of an answer. */
export interface Support extends Sentence {
  /** Its names and numbers that no passage has. */
  strangers: Specific[];
  isBacked: boolean;
  /** The closest sentences of the passages, whether or not they back it. */
  closest: Citation[];
}

/** One sentence of a passage. */
interface Line {
  passage: number;
  quote: Span;
  own: Set<string>;
  /** The rest of the passage, which says who "he" is. */
  around: Set<string>;
}

const LEAST_SHARE = 0.6;
const AROUND_CREDIT = 0.5;
/** A further sentence is cited only for this many words, or any two could be spliced into a claim. */
const LEAST_FURTHER_TERMS = 3;
const MOST_CITED = 3;
const FRAGMENT_TERMS = 3;

/** Goes by words alone, so it costs no tokens, and cannot tell that the same words say otherwise. */
export function weighSupport(
  answer: string,
  { question, passages, given = question }: Grounds,
): Support[] {
  const lines = passages.flatMap(linesOf);
  const everything = [given, ...passages.map(wholeOf)].join('\n');
  const results = resultsIn(answer);
  const [names, values] = [new Set(termsOf(everything)), [...valuesIn(everything), ...results]];

  return statementsIn(answer).flatMap((sentence, at, all) => {
    const own = comparable(sentence.text).filter((term) => !results.includes(Number(term)));
    if (own.length === 0) return [];
    // A bare "In 1987." claims what the question says of it.
    const isBare = all.length === 1 && own.length <= FRAGMENT_TERMS;
    const terms = isBare ? [...new Set([...own, ...comparable(question)])] : own;
    const { share, cited } = cover(terms, lines);
    const strangers = [...strangeNames(sentence, names), ...strangeNumbers(sentence, values)];
    const isAttested = !isBare || own.some((term) => cited.some((line) => line.own.has(term)));
    const isFaithful = strangers.length === 0 && !misquotes(sentence.text, everything);
    const { start, end } = sentence;
    return {
      ...sentence,
      strangers,
      isBacked: isFaithful && isAttested && share >= LEAST_SHARE,
      closest: cited.map(({ passage, quote }) => ({ start, end, passage, quote })),
    };
  });
}

/** The share of a question's words that stand together in these passages. */
export function bearingOn(question: string, passages: Passage[]): number {
  return cover(comparable(question), passages.flatMap(linesOf)).share;
}

/** Takes the line that holds most of the terms, then others for what is left. */
function cover(terms: string[], lines: Line[]): { share: number; cited: Line[] } {
  const cited: Line[] = [];
  const credit = (term: string, among: Line[]): number => {
    if (among.some(({ own }) => own.has(term))) return 1;
    return among.some(({ around }) => around.has(term)) ? AROUND_CREDIT : 0;
  };
  const total = (among: Line[]): number =>
    terms.reduce((sum, term) => sum + credit(term, among), 0);
  while (cited.length < MOST_CITED) {
    const left = terms.filter((term) => credit(term, cited) < 1);
    const least = cited.length === 0 ? 1 : LEAST_FURTHER_TERMS;
    const [best] = lines
      .filter(({ own }) => left.filter((term) => own.has(term)).length >= least)
      .map((line) => ({ line, total: total([...cited, line]) }))
      .sort((a, b) => b.total - a.total);
    if (!best) break;
    cited.push(best.line);
  }
  return { share: total(cited) / Math.max(1, terms.length), cited };
}

function linesOf(passage: Passage, at: number): Line[] {
  const around = new Set(comparable(`${passage.file}\n${passage.heading ?? ''}\n${passage.text}`));
  return sentencesInSource(passage).map(({ text, ...quote }) => ({
    passage: at,
    quote,
    own: new Set(comparable(withMarksRead(text))),
    around,
  }));
}

function wholeOf({ file, heading = '', text }: Passage): string {
  return `${file}\n${heading}\n${text}`;
}

/** With "twelve" as "12". */
function comparable(text: string): string[] {
  const plain = plainText(text);
  const inFigures = mentionsIn(plain)
    .filter((mention) => !/^one$/i.test(mention.text))
    .reduceRight(
      (all, { start, end, value }) => `${all.slice(0, start)} ${value} ${all.slice(end)}`,
      plain,
    );
  return termsOf(inFigures);
}
