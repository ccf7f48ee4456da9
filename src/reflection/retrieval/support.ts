import { fencedBlocks } from '../text/markup.ts';
import { isWordOne, mentionsIn, plainText } from '../text/numbers.ts';
import { splitSentences } from '../text/sentences.ts';
import { fold, termsOf, withMarksRead } from '../text/terms.ts';
import { bareWords, type Span, type TextSpan } from '../text/words.ts';
import {
  isYear,
  NAME,
  namesIn,
  possibleValuesIn,
  resultsIn,
  unknownNames,
  unknownNumbers,
  type Entity,
} from './entities.ts';
import { citableSentences, type Passage } from './passage.ts';

export interface Evidence {
  question: string;
  passages: Passage[];
  /** Everything that the user has written. Its names and numbers need no source. */
  userText?: string;
}

/** The words of a passage that an answer cites. */
export interface Quote extends Span {
  passage: Passage;
}

/**
 * `contradicted` means that a passage says otherwise, and `unsupported` that none says it.
 * `undecided` is neither cited nor marked.
 */
export type Verdict = 'supported' | 'contradicted' | 'unsupported' | 'undecided';

/** How well the passages support one sentence of an answer. */
export interface Support extends TextSpan {
  verdict: Verdict;
  /** Whether the verdict rests on more than shared words. */
  isByMeaning: boolean;
  /** The sentence's names and numbers that no passage has, or that its closest sentences lack. */
  unknown: Entity[];
  /** The closest sentences of the passages, whether or not they support it. */
  closest: Quote[];
  /** The share of its words that those have. */
  share: number;
  /** Whether it means nothing without the question, as "In 1987." does. */
  isBare: boolean;
}

interface SourceSentence {
  quote: Quote;
  text: string;
  own: Set<string>;
  /** The rest of the passage, which says who "he" is. */
  around: Set<string>;
}

export const MIN_SHARE = 0.6;
const AROUND_CREDIT = 0.5;
/** Of two rows, the one with a claim's subject is cited before the one with its number. */
const NUMBER_WEIGHT = 0.9;
/** A further sentence is cited only for this many words, or any two could be spliced into a claim. */
const MIN_FURTHER_TERMS = { ofWords: 3, withFigure: 2 };
const MAX_CITED = 3;
const FRAGMENT_TERMS = 3;
const NEGATION = /\b(?:not?|never|none|neither|nor|cannot|without)\b|n['’]t\b/i;
const OPENS_WITH_ANSWER = /^\W*(?:yes|no)\s*(?:[,.!]|$)/i;
const ON_FORM =
  /^(?:please )?(?:answer|reply|respond|keep it|be brief|one word|use (?:at most|only|no))\b/i;
const ROW = /\t|\|/;

/**
 * Finds the sentences that each claim rests on, and holds its names and numbers to them. This costs
 * no tokens, but words cannot tell a paraphrase from an invention: `judgeClaims` can.
 */
export function assessSupport(
  answer: string,
  { question, passages, userText = question }: Evidence,
): Support[] {
  const lines = passages.flatMap(sourceSentencesOf);
  const everything = [userText, ...passages.map(fullTextOf)].join('\n');
  const results = resultsIn(answer);
  const known = new Set(termsOf(everything));
  const values = [...possibleValuesIn(everything), ...results];

  return statementsIn(answer).flatMap((sentence, _, all) => {
    const own = comparableTerms(sentence.text).filter((term) => !results.includes(Number(term)));
    if (own.length === 0 && (all.length > 1 || !OPENS_WITH_ANSWER.test(sentence.text))) return [];
    const isBare = question !== '' && all.length === 1 && own.length <= FRAGMENT_TERMS;
    const terms = isBare ? [...new Set([...own, ...comparableTerms(subjectOf(question))])] : own;
    const { share: withQuestion, cited } = cover(terms, lines);
    // "The trout is 18" names its subject, so it need not share the question's other words.
    const hasSubject = isBare && own.some((term) => comparableTerms(question).includes(term));
    const share = Math.max(withQuestion, hasSubject ? cover(own, cited).share : 0);
    cited.push(...antecedentsOf(sentence, cited, lines));
    const inCited = [userText, ...cited.map(withLabels)].join('\n');
    const absent = [...unknownNames(sentence, known), ...unknownNumbers(sentence, values)];
    const misplaced = [
      ...namesIn(sentence).filter(({ text }) => !sharesTerm(text, inCited)),
      ...unknownNumbers(sentence, [...possibleValuesIn(inCited), ...results]),
    ].map((entity) => ({ ...entity, isElsewhere: true }));
    const unknown = absent.length > 0 ? absent : misplaced;

    const isAttested = !isBare || own.some((term) => cited.some((line) => line.own.has(term)));
    let verdict: Verdict = isAttested && share >= MIN_SHARE ? 'supported' : 'unsupported';
    if (unknown.length > 0 || misquotes(sentence.text, everything)) verdict = 'unsupported';
    else if (verdict === 'supported' && dropsNegation(sentence.text, cited[0].text))
      verdict = 'contradicted';
    // "You cannot get a dog" says yes or no to the question, in its words and not the passage's.
    else if (verdict === 'unsupported' && onlyAnswersYesOrNo(own, question)) verdict = 'undecided';
    const closest = cited.map(({ quote }) => quote);
    return { ...sentence, verdict, isByMeaning: false, unknown, closest, share, isBare };
  });
}

/** Whether two texts have one clause in the same words, but only one of them denies it. */
function dropsNegation(claim: string, source: string): boolean {
  const clauses = (text: string): string[] =>
    text.replace(OPENS_WITH_ANSWER, '').split(/[,;]| (?:and|but|while) /);
  return clauses(claim).some((ours) => {
    const terms = comparableTerms(ours);
    const same = clauses(source).filter((theirs) => {
      const others = comparableTerms(theirs);
      return terms.length > 1 && terms.every((term) => others.includes(term));
    });
    return same.length > 0 && same.every((theirs) => NEGATION.test(theirs) !== NEGATION.test(ours));
  });
}

function onlyAnswersYesOrNo(terms: string[], question: string): boolean {
  const asked = comparableTerms(question);
  return terms.every((term) => term === 'cannot' || asked.includes(term));
}

function sharesTerm(name: string, text: string): boolean {
  const [own, others] = [termsOf(name), termsOf(text)];
  return own.length === 0 || own.some((term) => others.includes(term));
}

/** The sentences that say who the "he" of a cited one is. Another row is about someone else. */
function antecedentsOf(
  claim: TextSpan,
  cited: SourceSentence[],
  lines: SourceSentence[],
): SourceSentence[] {
  const [first] = cited;
  if (!first || ROW.test(first.text)) return [];
  const { passage, start } = first.quote;
  const distance = ({ quote }: SourceSentence): number => Math.abs(quote.start - start);
  const near = lines
    .filter(({ quote }) => quote.passage === passage)
    .sort((a, b) => distance(a) - distance(b));
  const found = namesIn(claim)
    .filter(({ text }) => !sharesTerm(text, cited.map(withLabels).join('\n')))
    .flatMap(({ text }) => near.find((line) => sharesTerm(text, line.text)) ?? []);
  return [...new Set(found)];
}

/** A sentence with its file's name and its heading, and a row also with its table's header. */
function withLabels({ text, quote: { passage } }: SourceSentence): string {
  const header = ROW.test(text) && passage.text.split('\n').find((line) => ROW.test(line));
  // A first row with a figure that is no year holds data.
  const isHeader = header && (header.match(/\d+/g) ?? []).every(isYear);
  return fullTextOf({ ...passage, text: isHeader ? `${header}\n${text}` : text });
}

/** A request without its sentences on the form of the answer, which no passage is about. */
export function subjectOf(request: string): string {
  const sentences = splitSentences(request, { cautious: true });
  return sentences.filter((each) => each.endsWith('?') || !ON_FORM.test(each)).join(' ') || request;
}

/** The share of a question's words that stand together in these passages. */
export function relevanceTo(question: string, passages: Passage[]): number {
  return cover(comparableTerms(subjectOf(question)), passages.flatMap(sourceSentencesOf)).share;
}

/**
 * What to look up next: the names that the passages link the question with, and the words of it
 * that they leave open. Null if there is neither.
 */
export function nextHop(
  question: string,
  passages: Passage[],
): { names: string; open: string } | null {
  const [line] = cover(comparableTerms(question), passages.flatMap(sourceSentencesOf)).cited;
  if (!line) return null;
  const names = (line.text.match(NAME) ?? []).filter((name) => !sharesTerm(name, question));
  const open = question.split(/\s+/).filter((word) => !sharesTerm(word, withLabels(line)));
  return names.length > 0 && open.length > 0
    ? { names: names.join(', '), open: open.join(' ') }
    : null;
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
  const isFigure = (term: string): boolean => /^\d/.test(term);
  const credit = (term: string, among: SourceSentence[]): number => {
    if (among.some(({ own }) => own.has(term))) return 1;
    return among.some(({ around }) => around.has(term)) ? AROUND_CREDIT : 0;
  };
  const total = (among: SourceSentence[], figureWeight = 1): number =>
    terms.reduce((sum, term) => sum + credit(term, among) * (isFigure(term) ? figureWeight : 1), 0);
  const addsEnough = ({ own }: SourceSentence): boolean => {
    const added = terms.filter((term) => own.has(term) && credit(term, cited) < 1);
    const hasBoth = added.some(isFigure) && !added.every(isFigure);
    return (
      added.length >=
      (cited.length === 0 ? 1 : MIN_FURTHER_TERMS[hasBoth ? 'withFigure' : 'ofWords'])
    );
  };
  while (cited.length < MAX_CITED) {
    const [best] = lines
      .filter(addsEnough)
      .map((line) => ({ line, total: total([...cited, line], NUMBER_WEIGHT) }))
      .sort((a, b) => b.total - a.total);
    if (!best) break;
    cited.push(best.line);
  }
  return { share: total(cited) / Math.max(1, terms.length), cited };
}

function sourceSentencesOf(passage: Passage): SourceSentence[] {
  const around = new Set(comparableTerms(fullTextOf(passage)));
  // Each sentence of an article is about its subject, whether or not it names it.
  const subject = passage.work ? comparableTerms(passage.file) : [];
  return citableSentences(passage).map(({ text, ...span }) => ({
    quote: { ...span, passage },
    text,
    own: new Set([...subject, ...comparableTerms(withMarksRead(text))]),
    around,
  }));
}

function fullTextOf({ file, heading = '', text }: Passage): string {
  return `${file}\n${heading}\n${text}`;
}

/** The terms of a text, with "twelve" as "12". */
export function comparableTerms(text: string): string[] {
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
    String.raw`\bnot in the ${SOURCE}`,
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

/** A quotation runs to its closing mark, or else to the end of the sentence. */
const QUOTATION = /(?<=^|[\s(:])["“]([^"“”]+)/g;
const OMISSION = /…|\.{3}|\[[^[\]]*\]/;
/** Fewer words in quotation marks are a name or a term. */
const MIN_QUOTED_WORDS = 5;

/** Whether a sentence quotes words that do not stand in the text in that order. */
export function misquotes(sentence: string, text: string): boolean {
  return [...sentence.matchAll(QUOTATION)]
    .flatMap(([, quoted]) => quoted.split(OMISSION).map((part) => bareWords(fold(part))))
    .some(
      (part) => part.split(' ').length >= MIN_QUOTED_WORDS && !bareWords(fold(text)).includes(part),
    );
}
