import type { Token, Tokens } from 'marked';
import { formulaAt } from './maths.ts';

const ALIGNMENTS: Record<string, Tokens.TableCell['align']> = {
  ':-': 'left',
  '-:': 'right',
  ':-:': 'center',
};
const MAX_PADDED_CELLS = 100;
const CODE_SPAN = /^(`{1,3})[^`].{0,1000}?\1/;

/**
 * The table that GFM's rule matched. GFM cuts a row at every bar, even in code or a formula, and
 * drops the cells past the header's last; models write both, so here neither loses text.
 */
export function tableAt(raw: string, inline: (text: string) => Token[]): Tokens.Table | undefined {
  const [top, rule = '', ...lines] = raw.trimEnd().split('\n');
  // Without a bar or a colon, the second line underlines a heading.
  if (!/[:|]/.test(rule)) return undefined;
  const align = split(rule, false).map((cell) => ALIGNMENTS[cell.replace(/-+/, '-')] ?? null);
  const [header, ...rows] = [top, ...lines].map((line) => {
    // A row that fits as it stands is not searched, as two prices can look like a formula.
    const plain = split(line, false);
    return plain.length > align.length ? split(line, true) : plain;
  });
  if (header.length !== align.length) return undefined;
  const widest = rows.reduce((most, { length }) => Math.max(most, length), header.length);
  const cellsOf = (texts: string[], isHeader: boolean): Tokens.TableCell[] =>
    Array.from({ length: Math.max(texts.length, Math.min(widest, MAX_PADDED_CELLS)) }, (_, at) => {
      const text = texts[at] ?? '';
      return { text, tokens: inline(text), header: isHeader, align: align[at] ?? null };
    });
  const head = cellsOf(header, true);
  return { type: 'table', raw, align, header: head, rows: rows.map((row) => cellsOf(row, false)) };
}

function split(line: string, keepsSpans: boolean): string[] {
  const row = line.trim();
  const cells = [''];
  for (let at = 0; at < row.length;) {
    const piece = pieceAt(row.slice(at), keepsSpans);
    at += piece.length;
    if (piece === '|') cells.push('');
    else cells[cells.length - 1] += unescapeBars(piece);
  }
  if (row.startsWith('|')) cells.shift();
  if (cells.at(-1) === '') cells.pop();
  return cells.map((cell) => cell.trim());
}

/** A span of code, a formula, an escape or one character. */
function pieceAt(rest: string, keepsSpans: boolean): string {
  if (!'`$\\'.includes(rest[0])) return rest[0];
  const span = CODE_SPAN.exec(rest)?.[0] ?? formulaAt(rest)?.raw;
  if (span && (keepsSpans || !/(?<!\\)\|/.test(span))) return span;
  return rest.slice(0, rest[0] === '\\' ? 2 : 1);
}

/** In a formula, a pair of `\|` is TeX's norm. A lone one was escaped for the table's sake. */
function unescapeBars(piece: string): string {
  const isNorm = piece[0] !== '`' && piece.split('\\|').length % 2 === 1;
  return isNorm ? piece : piece.replaceAll('\\|', '|');
}
