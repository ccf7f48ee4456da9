import { fold } from './terms.ts';

/** To the closing mark, or to the end of a sentence that the quotation runs past. */
const QUOTATION = /(?<=^|[\s(:])["“]([^"“”]+)/g;
const OMISSION = /…|\.{3}|\[[^[\]]*\]/;
/** Fewer words in quotation marks are a name or a term. */
const LEAST_WORDS = 5;

/** Whether a sentence quotes words that do not stand in the text in that order. */
export function misquotes(sentence: string, text: string): boolean {
  return [...sentence.matchAll(QUOTATION)]
    .flatMap(([, quoted]) => quoted.split(OMISSION).map(wordsIn))
    .some(
      (words) => words.length >= LEAST_WORDS && !wordsIn(text).join(' ').includes(words.join(' ')),
    );
}

function wordsIn(text: string): string[] {
  return fold(text).match(/[\p{L}\p{N}]+/gu) ?? [];
}
