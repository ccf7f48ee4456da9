// How plain text says what a page shows by position.
import { MAX_PASSAGE_LENGTH } from './document.ts';

const PLAIN = '0123456789+-−=()';
const RAISED = '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾';
const LOWERED = '₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎';
const IN_FIGURES = /^[-\d+−=(),– ]+$/;
const ORDINAL = /^(?:st|nd|rd|th|e|er|re|ème)$/;

const shift = (text: string, forms: string): string =>
  text.replace(/./g, (character) => forms[PLAIN.indexOf(character)] ?? character);

/** A footnote mark or a power, which must not become a digit of the number before it. */
export function superscript(text: string): string {
  if (IN_FIGURES.test(text)) return shift(text, RAISED);
  if (ORDINAL.test(text) || !/^[-−.]?[\p{L}\d]/u.test(text)) return text;
  return /^[\p{L}\d]+$/u.test(text) ? `^${text}` : `^(${text})`;
}

/** "CO2" is written so by those who search for it, but 101₂ is not 1012. */
export function subscript(text: string, before: string): string {
  return /\d$/.test(before) && IN_FIGURES.test(text) ? shift(text, LOWERED) : text;
}

/**
 * A table in pieces that each fit a passage, with the index of each piece's first row. An empty cell
 * keeps its place, and each piece opens with the header, without which its cells mean nothing.
 */
export function* piecesOfTable(rows: string[][]): Generator<{ text: string; first: number }> {
  const lineOf = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.split('\n').join('; ').replaceAll('|', '\\|')).join(' | ')} |`;
  // A title above the header fills one cell.
  const headerAt = rows.findIndex((cells) => cells.filter(Boolean).length > 1);
  const header = headerAt < 0 ? '' : `${lineOf(rows[headerAt])}\n`;
  let piece = { text: '', first: 0 };
  for (const [at, cells] of rows.entries()) {
    const line = lineOf(cells);
    if (piece.text && piece.text.length + line.length >= MAX_PASSAGE_LENGTH) {
      yield piece;
      const hasHeader = at > headerAt && header.length + line.length <= MAX_PASSAGE_LENGTH;
      piece = { text: (hasHeader ? header : '') + line, first: at };
    } else piece.text += (piece.text && '\n') + line;
  }
  if (piece.text) yield piece;
}

const ROMAN = {
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
};

/** The number of a list's item, in the style whose first numeral is "a", "A", "i", "I" or "01". */
export function numeral(number: number, style = '1'): string {
  if (!/^[ai]$/i.test(style) || number < 1 || number > 3999) {
    return `${number}`.padStart(style === '01' ? 2 : 1, '0');
  }
  let text = '';
  if (/a/i.test(style)) {
    text = String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26));
  } else {
    let rest = number;
    for (const [letters, value] of Object.entries(ROMAN)) {
      text += letters.repeat(Math.floor(rest / value));
      rest %= value;
    }
  }
  return /[AI]/.test(style) ? text.toUpperCase() : text;
}
