import type { Unit } from './rule.ts';

export const BULLET = /^[-*+•–]\s+\S/;
export const NUMBERED = /^(?:\*\*)?\d{1,3}[.)](?:\*\*)?\s+\S/;
const NUMBER_MARK = /^(?:\*\*)?\d{1,3}[.)](?:\*\*)?(?=\s)/;
export const SENTENCE_END = /[.!?…。！？]["'”’»)\]*_]{0,4}$/;
// Titles, initials and the like, whose full stop does not close a sentence.
export const ABBREVIATION = /^\(?(?:mrs?|ms|dr|prof|st|mt|vs|approx|(?:\p{L}\.){1,4}\p{L})\.$/iu;
const INITIAL = /^[A-HJ-Z]\.$/;

export const hasContent = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

/** The lines that say something: blank lines, rules and bare fences are left out. */
function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(hasContent);
}

function wordsOf(line: string): string[] {
  return line
    .replace(NUMBER_MARK, '')
    .split(/[\s—]+/)
    .filter(hasContent);
}

// Intl.Segmenter will not do: it breaks after "Dr." and never before a lower-case letter.
function sentencesIn(line: string): number {
  const words = wordsOf(line);
  const closes = (word: string, index: number): boolean => {
    if (index === words.length - 1) return true;
    return SENTENCE_END.test(word) && !ABBREVIATION.test(word) && !isInitial(words, index);
  };
  return words.filter(closes).length;
}

/** The "F." of "John F. Kennedy", but not the "C." of "vitamin C." */
function isInitial(words: string[], index: number): boolean {
  const before = words[index - 1] ?? '';
  const amongNames = !/^\p{Ll}/u.test(before) || INITIAL.test(words[index + 1]);
  return INITIAL.test(words[index]) && amongNames;
}

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

export function countOf(unit: Unit, text: string): number {
  const lines = linesOf(text);
  switch (unit) {
    case 'characters':
      return [...text.trim()].length;
    case 'words':
      return sum(lines.map((line) => wordsOf(line).length));
    case 'sentences':
      return sum(lines.map(sentencesIn));
    case 'lines':
      return lines.length;
    case 'paragraphs':
      return text.split(/\n[^\S\n]*\n/).filter(hasContent).length;
    case 'bullets':
      return lines.filter((line) => BULLET.test(line)).length;
    case 'numbered':
      return lines.filter((line) => NUMBERED.test(line)).length;
    case 'items':
      // Bullets under numbered items, or indented under other bullets, are their details.
      return (
        countOf('numbered', text) || text.split('\n').filter((line) => BULLET.test(line)).length
      );
  }
}
