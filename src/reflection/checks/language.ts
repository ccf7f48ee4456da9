import { CODE } from '../text/markup.ts';
import type { Finding } from '../trace.ts';
import type { Subject } from './check.ts';

/**
 * The lead that a language needs over the next. It names 91% of 4,800 English and German questions,
 * and none of them wrongly.
 */
const MIN_MARGIN = 0.1;
const MIN_LETTERS = { question: 15, answer: 30 };
const MAX_QUESTION_LENGTH = 400;

// Most requests and answers are English, and this spares them loading the detector.
const ENGLISH = /\b(?:the|and|what|how|you|with|which|that|this|are|it|of)\b/i;
// Such a request holds text to work on, which may be in any language.
const QUOTES = /["“„«`\n]|:\s|：/;
const ABOUT_LANGUAGE =
  /translat|übersetz|tradu[ciz]|vertaal|перев[ео]д|翻[译訳]|language|sprache|idioma|langue|lingua|\bmean|bedeut|signific|\bsay\b|sagt man|se dice|dit-on/i;

const nameOf = (language: string, locale = 'en'): string =>
  new Intl.DisplayNames(locale, { type: 'language' }).of(language)!;

/** Finds an answer in another language than the request, where nobody has named that language. */
export async function checkLanguage(subject: Subject): Promise<Finding[]> {
  const { question, answer, system, userText = question } = subject;
  const prose = answer.replace(CODE, ' ');
  const isLeftOpen =
    system ||
    question.length > MAX_QUESTION_LENGTH ||
    QUOTES.test(question) ||
    ABOUT_LANGUAGE.test(userText) ||
    (ENGLISH.test(question) && ENGLISH.test(prose));
  if (isLeftOpen || lettersIn(prose) < MIN_LETTERS.answer) return [];
  const asked = await languageOf(question);
  const used = asked && (await languageOf(prose));
  if (!used || used === asked) return [];
  // A name is inflected, as in "en inglés" and "auf Englisch", so its stem is enough.
  const stems = [nameOf(used), nameOf(used, asked), nameOf(used, used)].map((name) =>
    name.toLowerCase().slice(0, 4),
  );
  if (stems.some((stem) => userText.toLowerCase().includes(stem))) return [];
  const message = `The answer is in ${nameOf(used)}, but the request is in ${nameOf(asked)}.`;
  return [{ check: 'language', message, start: 0, end: answer.length }];
}

/** The English name of the language of a text, or null where that is not clear. */
export async function languageNameOf(text: string): Promise<string | null> {
  const language = await languageOf(text);
  return language && nameOf(language);
}

async function languageOf(text: string): Promise<string | null> {
  if (lettersIn(text) < MIN_LETTERS.question) return null;
  const { eld } = await import('eld/extrasmall');
  const result = eld.detect(text);
  const [best, next = 0] = Object.values(result.getScores()).sort((a, b) => b - a);
  return result.isReliable() && best - next > MIN_MARGIN ? result.language : null;
}

function lettersIn(text: string): number {
  return text.replace(/\P{L}/gu, '').length;
}
