import type { Line } from './pdf-lines.ts';

const PAGE_NUMBER = /^[-–\s]*(?:page )?(?:\d{1,3}|[ivx]{1,5})(?: ?(?:of|\/) ?\d+)?[-–\s]*$/i;
const NUMBER_IN_HEAD = /(?<=\bpage )\d+|^\d{1,3}\b|(?<! of )\b\d{1,3}$/i;
const LEAST_REPEATS = 3;
const BULLET = /^(?:[•◦▪‣*–-]|\d{1,2}[.)]) /;
const BROKEN_WORD = /(?<!\p{L})(\p{L}+)[-‐\u00ad]\r(\p{L}+)/gu;
const UNSPACED_WRAP = /(?<=[\u3000-\u9fff\uff00-\uffef])\r(?=[\u3000-\u9fff])/g;
// In font sizes.
const PARAGRAPH_GAP = 1.7;
const APART = 2;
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
  const mend = (_: string, head: string, tail: string): string => {
    const has = (word: string): boolean => words.has(word.toLowerCase());
    const isCompound =
      has(`${head}-${tail}`) || /^\p{Lu}\p{Ll}/u.test(tail) || (has(head) && has(tail));
    return isCompound && !has(head + tail) ? `${head}-${tail}` : head + tail;
  };
  return wrapped.map((texts) =>
    texts.map((text) =>
      text
        .replace(BROKEN_WORD, mend)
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
    const isOwnLine = BULLET.test(line.text) || !isWrapped(above, line);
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
  const isFurniture = (line: Line, page: number): boolean => {
    if (PAGE_NUMBER.test(line.text)) return true;
    if (repeats.get(keyOf(line))! < LEAST_REPEATS) return false;
    // Only a repeat goes, so that "Invoice 1042" and "Invoice 1043" both stay.
    const wording = line.text.replace(NUMBER_IN_HEAD, (number) => `${Number(number) - page}`);
    return seen.size === seen.add(wording).size;
  };
  return pages.map((lines, at) =>
    lines.filter((line) => !edges[at].includes(line) || !isFurniture(line, at + 1)),
  );
}

/** The top and bottom lines, where they stand apart from the text. */
function edgesOf(lines: Line[]): Line[] {
  const downwards = lines.toSorted((a, b) => a.y - b.y);
  const apart = ([edge, next]: Line[]): Line[] =>
    edge && (!next || Math.abs(edge.y - next.y) > APART * edge.size) ? [edge] : [];
  return [...new Set([...apart(downwards), ...apart(downwards.toReversed())])];
}
