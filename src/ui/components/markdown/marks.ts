import type { Citation } from '../../../reflection/retrieval/passage.ts';

/** Characters from `start` up to, but not including, `end`. */
export interface Range {
  start: number;
  end: number;
}

/** A part of the source that is drawn in a span of its own, wherever Markdown puts it. */
export interface Mark extends Range {
  /** Becomes the span's `data-mark`. */
  id: number;
  class: string;
  /** A formula cannot be split into spans, so it takes the class of its heaviest mark. */
  weight: number;
  /** The indexes of the passages that are cited after this mark. */
  cites?: number[];
}

/** A slice of text, with the range that covers it if one does. */
export interface Piece<R extends Range = Mark> {
  text: string;
  range?: R;
}

/** The `ranges` that overlap the given one. They must be sorted, and must not overlap each other. */
export function overlapping<R extends Range>(ranges: readonly R[], { start, end }: Range): R[] {
  let [first, above] = [0, ranges.length];
  while (first < above) {
    const middle = (first + above) >> 1;
    if (ranges[middle].end <= start) first = middle + 1;
    else above = middle;
  }
  let last = first;
  while (last < ranges.length && ranges[last].start < end) last++;
  return ranges.slice(first, last);
}

/** Splits `text`, whose offset in the source is `start`, wherever a range begins or ends. */
export function cut<R extends Range>(
  text: string,
  start: number,
  ranges: readonly R[],
): Piece<R>[] {
  const pieces: Piece<R>[] = [];
  let done = 0;
  const takeUpTo = (offset: number, range?: R): void => {
    const part = text.slice(done, Math.max(0, offset - start));
    if (part) pieces.push({ text: part, range });
    done += part.length;
  };
  for (const range of overlapping(ranges, { start, end: start + text.length })) {
    takeUpTo(range.start);
    takeUpTo(range.end, range);
  }
  takeUpTo(Infinity);
  return pieces;
}

const VISIBLE = /[^\s*_`~|]/;

/** Attaches each citation to the last token of its sentence that is not mere markup. */
export function withCitations<M extends Mark>(
  marks: M[],
  text: string,
  citations: Citation[],
): M[] {
  for (const citation of citations) {
    const last = overlapping(marks, citation).findLast(({ start, end }) =>
      VISIBLE.test(text.slice(start, end)),
    );
    if (last) last.cites = [...new Set([...(last.cites ?? []), citation.passage])];
  }
  return marks;
}

/** The context key of the function that opens a cited passage. */
export const OPEN_PASSAGE = Symbol('open a passage');
