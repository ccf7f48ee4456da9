import { isListItem } from '../../text/markup.ts';
import { subscript, superscript } from './layout.ts';

/** Text that a page draws in one go. `y` is its baseline, and grows down the page. */
export interface TextRun {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
}

export type Line = TextRun;

// Distances are in multiples of the font size.
const SAME_BASELINE = 0.5;
const WORD_GAP = 0.15;
const GUTTER = 1;
const SAME_MARGIN = 2;
const SHADOW_OFFSET = 0.25;
/** Kerning moves letters together by less than this. */
const OVERLAP = 0.12;
const MIN_RISE = 0.15;
const MAX_SHIFT = 0.7;
const MIN_DROP = 0.08;
const SMALLER = 0.9;

const MAX_OVERPRINT_LENGTH = 300;
const MIN_COLUMN_ROWS = 3;
const MIN_PROSE_WORDS = 5;

/**
 * A page's lines in reading order. Most programs draw them in that order; some draw straight across
 * the columns, which is undone here for prose, and not for a table.
 */
export function linesOf(runs: TextRun[]): Line[] {
  const lines: Line[] = [];
  const rows = rowsOf(withoutOverprints(runs));
  for (let at = 0; at < rows.length;) {
    let end = at + 1;
    while (end < rows.length && continuesColumns(rows[at], rows[end - 1], rows[end])) end++;
    const stretch = rows.slice(at, end);
    const columns = rows[at].map((top) => stretch.flat().filter((cell) => isUnder(top, cell)));
    const isProse = columns.length > 1 && columns.every(isProseColumn);
    lines.push(...(isProse ? columns.flat() : stretch.map(joined)));
    at = end;
  }
  return lines;
}

/** Some programs make bold or a shadow by drawing a letter, a line or a page again, a little aside. */
function withoutOverprints(drawn: TextRun[]): TextRun[] {
  const runs = drawn.map((run) => ({ ...run }));
  const baselines: TextRun[][] = [];
  for (const run of runs.filter(({ text }) => text.trim()).sort((a, b) => a.y - b.y)) {
    const last = baselines.at(-1);
    if (last && run.y - last.at(-1)!.y <= SHADOW_OFFSET * run.size) last.push(run);
    else baselines.push([run]);
  }
  for (const baseline of baselines) {
    baseline.sort((a, b) => a.x - b.x);
    let front = baseline[0];
    for (const run of baseline.slice(1)) {
      trimOverprint(front, run);
      if (run.text && (!front.text || endOf(run) > endOf(front))) front = run;
    }
  }
  return runs;
}

/** Takes out of two runs the text that both draw in one place. `run` starts no further left. */
function trimOverprint(front: TextRun, run: TextRun): void {
  const overlap = Math.min(endOf(front), endOf(run)) - run.x;
  const offset = SHADOW_OFFSET * run.size;
  if (overlap <= OVERLAP * run.size || Math.abs(run.y - front.y) > offset) return;
  if (isSmaller(run, front) || isSmaller(front, run)) return;
  const isWithin = endOf(run) - endOf(front) <= Math.min(offset, run.width / 3);
  if (isWithin && front.text.includes(run.text.trim())) return void (run.text = '');
  if (run.x - front.x <= Math.min(offset, front.width / 3) && run.text.startsWith(front.text))
    return void (front.text = '');
  // PDF.js joins the second copy of a word to what follows it: "The fee is 75", "75 euros".
  // The letters' own widths are not known, so take the match that comes nearest to the overlap.
  const letter = run.width / run.text.length;
  const guess = overlap / letter;
  const miss = (count: number): number => Math.abs(count - guess);
  let best = 0;
  const most = Math.min(run.text.length, MAX_OVERPRINT_LENGTH, Math.ceil(2 * guess));
  for (let count = Math.max(1, Math.floor(guess / 2)); count <= most; count++) {
    const isShared = front.text.endsWith(run.text.slice(0, count));
    if (isShared && (!best || miss(count) < miss(best))) best = count;
  }
  if (!best) return;
  Object.assign(run, {
    text: run.text.slice(best),
    x: run.x + overlap,
    width: run.width - overlap,
  });
}

const endOf = ({ x, width }: TextRun): number => x + width;
const isSmaller = (run: TextRun, than: TextRun): boolean => run.size < SMALLER * than.size;

/** Each row is cut into cells at its wide gaps. */
function rowsOf(runs: TextRun[]): TextRun[][] {
  const rows: TextRun[][] = [];
  let spaced = false;
  for (const run of withScripts(runs)) {
    if (!run.text.trim()) {
      spaced ||= run.text !== '';
      continue;
    }
    const cell = rows.at(-1)?.at(-1);
    const size = Math.max(run.size, cell?.size ?? 0);
    const gap = cell ? run.x - endOf(cell) : 0;
    if (!cell || Math.abs(run.y - cell.y) > SAME_BASELINE * size) rows.push([{ ...run }]);
    else if (gap > GUTTER * size) rows.at(-1)!.push({ ...run });
    else {
      // Figures of two sizes are two numbers, as where a footnote's number opens its text.
      const isResized = isSmaller(run, cell) || isSmaller(cell, run);
      const isApart = isResized && /^\d/.test(run.text) && /\d/.test(cell.text.at(-1)!);
      cell.text += (spaced || isApart || gap > WORD_GAP * size ? ' ' : '') + run.text;
      Object.assign(
        cell,
        { width: endOf(run) - cell.x, size },
        run.size > cell.size && { y: run.y },
      );
    }
    spaced = false;
  }
  return rows;
}

/** Puts raised and lowered text on the baseline of the run before it, in a form that says so. */
function* withScripts(all: TextRun[]): Generator<TextRun> {
  const runs = all.filter(({ text }) => text);
  let base: TextRun | undefined;
  for (let at = 0; at < runs.length; at++) {
    const run = runs[at];
    const shift = base && run.text.trim() ? shiftOf(run, base) : 0;
    if (!base || !shift) {
      if (run.text.trim()) base = run;
      yield run;
      continue;
    }
    // A change of font cuts a power such as "−3" in two.
    let { text } = run;
    const goesOn = (next?: TextRun): next is TextRun =>
      next?.y === run.y &&
      next.text.trim() !== '' &&
      next.size === run.size &&
      next.x - endOf(runs[at]) < WORD_GAP * run.size;
    while (goesOn(runs[at + 1])) text += runs[++at].text;
    const fraction = shift > 0 ? denominatorAfter(text, run, runs.slice(at + 1, at + 4)) : null;
    if (fraction) {
      text = ` ${parseInt(text)}/${fraction.text}`;
      at += fraction.runs;
    } else text = shift > 0 ? superscript(text.trim()) : subscript(text.trim(), base.text);
    base = { ...base, text, x: run.x, width: endOf(runs[at]) - run.x };
    yield base;
  }
}

/** 1 for small text that is raised beside `base`, -1 for text that is lowered, and otherwise 0. */
function shiftOf(run: TextRun, base: TextRun): number {
  const [rise, gap] = [(base.y - run.y) / base.size, (run.x - endOf(base)) / base.size];
  if (!isSmaller(run, base) || Math.abs(gap) > GUTTER / 2 || Math.abs(rise) > MAX_SHIFT) return 0;
  return rise > MIN_RISE ? 1 : rise < -MIN_DROP ? -1 : 0;
}

/** Where raised figures open a fraction: its denominator, after a slash or straight beneath. */
function denominatorAfter(
  raised: string,
  top: TextRun,
  rest: TextRun[],
): { text: string; runs: number } | null {
  let text = raised;
  const found = (runs: number): { text: string; runs: number } | null => {
    const denominator = /^\d+[/⁄](\d.*)$/.exec(text)?.[1];
    return denominator ? { text: denominator, runs } : null;
  };
  if (found(0)) return found(0);
  for (const [at, run] of rest.entries()) {
    if (!run.text.trim()) continue;
    if (Math.abs(run.y - top.y) > 2 * top.size) break;
    const isBeneath =
      run.y > top.y && Math.abs(run.x - top.x) < top.size && run.x < endOf(top) - top.width / 2;
    text += (isBeneath && text === raised && run.size === top.size ? '/' : '') + run.text;
    if (found(at + 1)) return found(at + 1);
  }
  return null;
}

function continuesColumns(tops: TextRun[], above: TextRun[], row: TextRun[]): boolean {
  const fits = (cell: TextRun): boolean => tops.filter((top) => isUnder(top, cell)).length === 1;
  return tops.length > 1 && row[0].y > above[0].y && row.every(fits);
}

function isUnder(top: TextRun, cell: TextRun): boolean {
  return Math.abs(cell.x - top.x) <= SAME_MARGIN * top.size;
}

function isProseColumn(cells: TextRun[]): boolean {
  const long = cells.filter(({ text }) => text.split(' ').length >= MIN_PROSE_WORDS);
  return long.length >= Math.max(MIN_COLUMN_ROWS, cells.length / 2);
}

function joined(cells: TextRun[]): Line {
  const [first, last] = [cells[0], cells.at(-1)!];
  const text = cells.map((cell) => cell.text).join(' ');
  return { ...first, text, width: last.x + last.width - first.x };
}

const PAGE_NUMBER = /^[-–\s]*(?:page )?(?:\d{1,3}|[ivx]{1,5})(?: ?(?:of|\/) ?\d+)?[-–\s]*$/i;
const NUMBER_IN_HEAD = /(?<=\bpage )\d+|^\d{1,3}\b|(?<! of )\b\d{1,3}$/i;
const MIN_REPEATS = 3;
const BROKEN_WORD = /(?<!\p{L})(\p{L}+)[-‐\u00ad]\r(\p{L}+)/gu;
const UNSPACED_WRAP = /(?<=[\u3000-\u9fff\uff00-\uffef])\r(?=[\u3000-\u9fff])/g;
// These two distances are in multiples of the font size.
const PARAGRAPH_GAP = 1.7;
const MARGIN_GAP = 2;
/** A line that is this much shorter than the next did not run out of room. */
const SHORT_LINE = 0.7;

/** The paragraphs of each page, without running heads and page numbers, and with words made whole. */
export function paragraphsOf(pages: Line[][]): string[][] {
  const wrapped = withoutMargins(pages).map(wrappedParagraphs);
  const words = new Set(
    wrapped.flat().flatMap(
      (text) =>
        text
          .replace(BROKEN_WORD, '')
          .toLowerCase()
          .match(/[\p{L}-]+/gu) ?? [],
    ),
  );
  // "inter-national" loses its hyphen, and "well-known" keeps it, by what the file writes elsewhere.
  const rejoin = (_: string, head: string, tail: string): string => {
    const has = (word: string): boolean => words.has(word.toLowerCase());
    const isCompound =
      has(`${head}-${tail}`) || /^\p{Lu}\p{Ll}/u.test(tail) || (has(head) && has(tail));
    return isCompound && !has(head + tail) ? `${head}-${tail}` : head + tail;
  };
  return wrapped.map((texts) =>
    texts.map((text) =>
      text
        .replace(BROKEN_WORD, rejoin)
        .replace(UNSPACED_WRAP, '')
        .replace(/[\r ]+/g, ' ')
        .trim(),
    ),
  );
}

/** A carriage return stands where a line only ran out of room. */
function wrappedParagraphs(lines: Line[]): string[] {
  const paragraphs: string[] = [];
  lines.forEach((line, at) => {
    const above = lines[at - 1] as Line | undefined;
    if (!above || startsParagraph(above, line)) return void paragraphs.push(line.text);
    const isOwnLine = isListItem(line.text) || !isWrapped(above, line);
    paragraphs[paragraphs.length - 1] += (isOwnLine ? '\n' : '\r') + line.text;
  });
  return paragraphs;
}

function startsParagraph(above: Line, line: Line): boolean {
  if (Math.abs(line.size - above.size) > 1) return true;
  // A sentence goes on in the next column, or in text that is widely spaced.
  if (/^\p{Ll}/u.test(line.text) && !/[.!?:]$/.test(above.text)) return false;
  const drop = line.y - above.y;
  return drop < 0 || drop > PARAGRAPH_GAP * line.size;
}

function isWrapped(above: Line, line: Line): boolean {
  if (/^\p{Ll}/u.test(line.text) || /\p{L}[-‐\u00ad]$/u.test(above.text)) return true;
  // A row of a table often ends in a figure.
  return above.width >= SHORT_LINE * line.width && !/\d%?$/.test(above.text);
}

function withoutMargins(pages: Line[][]): Line[][] {
  const keyOf = ({ text, y }: Line): string => `${Math.round(y)} ${text.replace(/\d+/g, '#')}`;
  const edges = pages.map(edgesOf);
  const repeats = new Map<string, number>();
  for (const key of edges.flat().map(keyOf)) repeats.set(key, (repeats.get(key) ?? 0) + 1);
  const seen = new Set<string>();
  const isRunningHead = (line: Line, page: number): boolean => {
    if (PAGE_NUMBER.test(line.text)) return true;
    if (repeats.get(keyOf(line))! < MIN_REPEATS) return false;
    // Only a repeat goes, so that "Invoice 1042" and "Invoice 1043" both stay.
    const wording = line.text.replace(NUMBER_IN_HEAD, (number) => `${Number(number) - page}`);
    return seen.size === seen.add(wording).size;
  };
  return pages.map((lines, at) =>
    lines.filter((line) => !edges[at].includes(line) || !isRunningHead(line, at + 1)),
  );
}

/** The top and bottom lines, where they stand apart from the text. */
function edgesOf(lines: Line[]): Line[] {
  const downwards = lines.toSorted((a, b) => a.y - b.y);
  const apart = ([edge, next]: Line[]): Line[] =>
    edge && (!next || Math.abs(edge.y - next.y) > MARGIN_GAP * edge.size) ? [edge] : [];
  return [...new Set([...apart(downwards), ...apart(downwards.toReversed())])];
}
