import { textOf, type Token } from '../../engine/model.ts';
import { maskCode } from '../text/markup.ts';
import { endsWithStop, sentencesIn } from '../text/sentences.ts';
import { tokenAt } from '../text/tokens.ts';
import { bareWords, type Span } from '../text/words.ts';

/** What a token does in an answer. Doubt about wording says little about being right. */
export type TokenRole = 'number' | 'operator' | 'name' | 'wording';

const NUMBER = /\p{Nd}+(?:[.,]\p{Nd}+)*/gu;
const STEP_NUMBER = /^[ \t]*(?:step )?\d{1,2}[.):](?=\s)/gim;
const OPERATOR = /[=×÷]|(?<=[\d)%] ?|\S )[-+*/^−](?= ?[$(]?\d)|\\(?:times|div|cdot|frac)/g;
const CAPITALISED = /\p{Lu}[\p{L}\p{M}]+/gu;
const SENTENCE_START = /(?<=(?:^|[.!?:\n])[\s"'“‘(*#>_`-]{0,8})/y;

const MAX_SENTENCES = 2;
/** The entropy of a name or a number above which its sentence is in doubt. */
const DOUBTFUL_BITS = 2;

/** The role of each token in `tokens`, which answer `question`. */
export function rolesOf(tokens: readonly Pick<Token, 'text'>[], question: string): TokenRole[] {
  const text = tokens.map((token) => token.text).join('');
  const byCharacter = new Array<TokenRole>(text.length).fill('wording');
  const mark = (match: RegExpExecArray, role: TokenRole): void => {
    byCharacter.fill(role, match.index, match.index + match[0].length);
  };
  for (const match of text.matchAll(NUMBER)) mark(match, 'number');
  for (const match of text.matchAll(STEP_NUMBER)) mark(match, 'wording');
  for (const match of text.matchAll(OPERATOR)) mark(match, 'operator');
  const given = new Set(question.toLowerCase().match(/[\p{L}\p{M}]+/gu));
  for (const match of text.matchAll(CAPITALISED)) {
    if (!given.has(match[0].toLowerCase()) && isName(match, text)) mark(match, 'name');
  }

  let offset = 0;
  return tokens.map((token) => {
    const covered = byCharacter.slice(offset, (offset += token.text.length));
    return covered.find((role) => role !== 'wording') ?? 'wording';
  });
}

/**
 * The first word of a sentence is a name only if another capital follows, or it is the whole
 * answer.
 */
function isName(word: RegExpExecArray, text: string): boolean {
  SENTENCE_START.lastIndex = word.index;
  if (!SENTENCE_START.test(text)) return true;
  const end = word.index + word[0].length;
  const isWholeAnswer = word.index === 0 && /^\.?$/.test(text.slice(end));
  const isArticle = /^(?:The|An|In|On|At|If|So|As|For|When|Since)$/.test(word[0]);
  return isWholeAnswer || (!isArticle && /^ \p{Lu}\p{Ll}/u.test(text.slice(end, end + 3)));
}

/**
 * The tokens that give the answer: the first sentence, or the first two if that one names nothing.
 * The rest is elaboration, whose doubt would grow with its length.
 */
export function openingOf(tokens: readonly Token[], question: string): Token[] {
  const roles = rolesOf(tokens, question);
  const ends = sentencesIn(textOf(tokens), { cautious: true })
    .filter(({ text }) => endsWithStop(text))
    .slice(0, MAX_SENTENCES)
    .map(({ end }) => tokenAt(tokens, end - 1) + 1);
  const namesSomething = roles.slice(0, ends[0]).some((role) => role !== 'wording');
  const end = ends[namesSomething ? 0 : 1];
  // The calibrations count the end-of-turn token as part of a sentence that ends the reply.
  return tokens.slice(0, tokens.slice(end).some(({ text }) => text) ? end : undefined);
}

/** The sentences with a name or a number that the model hesitated over when it first wrote it. */
export function doubtfulClaimsIn(tokens: readonly Token[], question: string): Span[] {
  const text = textOf(tokens);
  const roles = rolesOf(tokens, question);
  const prose = maskCode(text);
  let offset = 0;
  const places = tokens.flatMap((token, at) => {
    const last = (offset += token.text.length) - 1;
    const isClaim = (roles[at] === 'name' || roles[at] === 'number') && prose[last] === text[last];
    return isClaim && token.entropyBits >= DOUBTFUL_BITS ? [last] : [];
  });
  return sentencesIn(text)
    .filter(({ start, end }) => places.some((place) => place >= start && place < end))
    .flatMap((sentence) =>
      isHeading(sentence.text) ? [] : { start: sentence.start, end: sentence.end },
    );
}

/** A heading's capitals are no names. */
function isHeading(sentence: string): boolean {
  return /^#|^(?:[-*] |\d+\. )?\*\*|:\**$/.test(sentence) || bareWords(sentence) === '';
}
