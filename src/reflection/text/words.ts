/** A range of characters. The end is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export interface TextSpan extends Span {
  text: string;
}

/** A character of a script that puts no space between words. */
export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const WORD_CHARACTER = /[\p{L}\p{M}\p{N}]/u;

/** Every match of a global pattern. */
export function spansOf(pattern: RegExp, text: string): TextSpan[] {
  return Array.from(text.matchAll(pattern), ({ index, 0: found }) => ({
    text: found,
    start: index,
    end: index + found.length,
  }));
}

export function hasLetterOrDigit(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

/** The words and numbers of a text in lower case, joined by single spaces. */
export function bareWords(text: string): string {
  return (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ');
}

/** Each use of a phrase as whole words, in any case. The phrase is text, never a pattern. */
export function phraseSpans(phrase: string, text: string): Span[] {
  if (phrase.trim() === '') return [];
  const forms = ['NFC', 'NFD'].map((form) =>
    phrase
      .trim()
      .normalize(form)
      .replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
      .replace(/['’]/g, "['’]")
      .replace(/\s+/g, '\\s+'),
  );
  // Boundaries are tested apart: with them in it, the pattern of each phrase is slow to compile.
  const pattern = new RegExp(forms.join('|'), 'giu');
  const spans: Span[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const span = { start: match.index, end: pattern.lastIndex };
    if (!isInsideWord(text, span.start) && !isInsideWord(text, span.end)) spans.push(span);
    else pattern.lastIndex = span.start + [...match[0]][0].length;
  }
  return spans;
}

function isInsideWord(text: string, offset: number): boolean {
  const before = [...text.slice(Math.max(0, offset - 2), offset)].at(-1) ?? '';
  const [after = ''] = text.slice(offset, offset + 2);
  return [before, after].every((one) => WORD_CHARACTER.test(one) && !UNSPACED.test(one));
}

export function capitalised(text: string): string {
  return text.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
}

const LIST = new Intl.ListFormat('en-GB');

/** Gives "a, b and c". */
export function listOf(parts: string[]): string {
  return LIST.format(parts);
}

/** Cuts a long text, never inside a surrogate pair, and marks the cut with an ellipsis. */
export function truncate(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  return `${text.slice(0, maxLength).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** "1 row", "1,200 rows", or with an irregular plural "2 replies". */
export function plural(count: number, one: string, many?: string): string {
  return `${count.toLocaleString('en')} ${nounFor(count, one, many)}`;
}

/** The noun alone, for a caller that writes the count in its own way. */
export function nounFor(count: number, one: string, many = `${one}s`): string {
  return count === 1 ? one : many;
}
