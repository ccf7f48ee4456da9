import { stemmer } from '@orama/stemmers/english';
import { UNSPACED } from './words.ts';

export const LETTER = String.raw`(?:(?!${UNSPACED.source})[\p{L}\p{M}])`;
// In scripts with no spaces, each character counts as a word.
const WORD = new RegExp(String.raw`${UNSPACED.source}|${LETTER}+|\d+(?:[.,]\d+)*`, 'gu');

const FUNCTION_WORDS = `a about above after again all also although am an and another any are as at
  be because been before being below between both but by can could d did do does doing done during
  each either else even ever finally first for from further furthermore had has have having he her
  here hers him his how however i if in including indeed instead into is it its itself just ll m
  many may me might more moreover most much must my no nor not now of off on once one only or other
  our out over overall own per please re s same shall she should since so some specifically such t
  than that the their them then there therefore these they this those though through thus to too
  under until up upon us ve very via was we well were what when where whether which while who whom
  whose why will with within would yes yet you your`;

/** The words in which an answer refers to its sources and to itself. */
const FRAMING_WORDS = `according answer based called describe describes described document documents
  file files given indicates information known mention mentioned mentions name named note notes
  passage passages provided provides question referred refers said say says source sources state
  stated states suggests sure tell text`;

const STOP_WORDS = new Set(`${FUNCTION_WORDS} ${FRAMING_WORDS}`.split(/\s+/));

/** Unicode's normal forms would make $480¹ into 4801. */
const MARK_AFTER_FIGURE = /(?<=\d[.,]?)[⁰¹²³⁴-⁹₀-₉]+/g;

/** A source's text without its footnote marks; and again with them, where one could be a power. */
export function withMarksRead(text: string): string {
  const bare = text.replace(MARK_AFTER_FIGURE, ' ');
  const powers = text.replace(MARK_AFTER_FIGURE, (mark) => (/^[²³]$/.test(mark) ? mark : ' '));
  return bare === powers ? bare : `${bare}\n${powers}`;
}

/** Folds a text to lower case, with no accents or ligatures. */
export function fold(text: string): string {
  return text
    .replace(MARK_AFTER_FIGURE, ' $&')
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();
}

/** The form in which a folded word is compared. */
export function termOf(word: string): string {
  return /^\d/.test(word) ? word.replace(/,(?=\d{3})/g, '') : stemmer(word);
}

/** The distinct words of a text that carry meaning, stemmed. */
export function termsOf(text: string): string[] {
  const words = (fold(text).match(WORD) ?? []).filter((word) => !STOP_WORDS.has(word));
  return [...new Set(words.map(termOf))];
}
