import { mentionsIn, plainText } from '../../text/numbers/written.ts';
import { termsOf } from '../terms.ts';

// Embeddings put "on Monday" and "on Friday" closer together than most true rewordings, so words
// have to tell those apart.

const CAPITALISED = /(?<=[\p{L}\d,;] )\p{Lu}[\p{L}\p{M}]+/gu;
const WORD = /[\p{L}\p{M}]+/gu;
const OPERATOR = /(?<=[\d)] ?)[-+*/^](?= ?[\d(])/g;
/** "Australia" and "Australian" are one name. */
const SHORTEST_ROOT = 4;

/** Whether the two questions are about different names, numbers or sums, or ask when and where. */
export function differInSpecifics(one: string, other: string): boolean {
  for (const read of [quantitiesIn, operatorsIn, askingWordsIn]) {
    const [first, second] = [read(one).join(), read(other).join()];
    if (first && second && first !== second) return true;
  }
  const [lost, added] = [wordsOnlyIn(one, other), wordsOnlyIn(other, one)];
  // A name that is only added or only dropped has not been swapped for another.
  if (lost.length === 0 || added.length === 0) return false;
  return hasName(one, lost) || hasName(other, added);
}

/**
 * The one word that has taken another's place, if that is all: "boiling" for "freezing". One that
 * stands elsewhere belongs to a rewording, as in "Is the rent due?" and "Must I pay the rent?".
 */
export function swappedWord(one: string, other: string): [string, string] | null {
  const [lost, added] = [wordsOnlyIn(one, other), wordsOnlyIn(other, one)];
  if (lost.length !== 1 || added.length !== 1) return null;
  const isInPlace = neighboursOf(lost[0], one) === neighboursOf(added[0], other);
  return isInPlace ? [lost[0], added[0]] : null;
}

function neighboursOf(word: string, text: string): string {
  const words: string[] = joined(text).match(WORD) ?? [];
  const at = words.indexOf(word);
  return [words[at - 1], words[at + 1]].join().toLowerCase();
}

function wordsOnlyIn(text: string, other: string): string[] {
  const known = termsOf(joined(other));
  const isKnown = (term: string): boolean => known.some((each) => shareRoot(term, each));
  const words = new Set(joined(text).match(WORD));
  return [...words].filter((word) => !termsOf(word).every(isKnown));
}

function shareRoot(one: string, other: string): boolean {
  const [short, long] = one.length < other.length ? [one, other] : [other, one];
  return short === long || (short.length >= SHORTEST_ROOT && long.startsWith(short));
}

function hasName(text: string, words: string[]): boolean {
  return (
    joined(text)
      .match(CAPITALISED)
      ?.some((name) => words.includes(name)) ?? false
  );
}

function quantitiesIn(text: string): string[] {
  const numbers = mentionsIn(plainText(text)).map(({ value }) => String(value));
  // "Which one" counts nothing.
  const counted = /\d/.test(text) ? numbers : numbers.filter((value) => value !== '1');
  return [...new Set(counted)].sort();
}

/** "What" and "which" can ask for anything, so they tell nothing. */
function askingWordsIn(text: string): string[] {
  return /^(?:when|where|who|why)\b/.exec(text.toLowerCase()) ?? [];
}

function operatorsIn(text: string): string[] {
  return text.replaceAll('×', '*').replaceAll('÷', '/').match(OPERATOR) ?? [];
}

/** "Wi-Fi" and "wifi" are one word. */
function joined(text: string): string {
  return text.replace(/(?<=\p{L})-(?=\p{L}{1,3}\b)/gu, '');
}
