import { getContext, setContext } from 'svelte';
import type { Citation, Sources } from '../../../reflection/retrieval/passage.ts';
import type { Mark } from './tree.ts';

/** Characters from `start` up to, but not including, `end`. */
export interface Range {
  start: number;
  end: number;
}

export interface Cut<R extends Range> {
  text: string;
  range?: R;
}

/** Those of `ranges` that overlap the given one. They must be in order, and must not overlap. */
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

/** Cuts `text`, which stands at `start`, wherever a range begins or ends. */
export function cut<R extends Range>(text: string, start: number, ranges: readonly R[]): Cut<R>[] {
  const cuts: Cut<R>[] = [];
  let done = 0;
  const takeUpTo = (offset: number, range?: R): void => {
    const part = text.slice(done, Math.max(0, offset - start));
    if (part) cuts.push({ text: part, range });
    done += part.length;
  };
  for (const range of overlapping(ranges, { start, end: start + text.length })) {
    takeUpTo(range.start);
    takeUpTo(range.end, range);
  }
  takeUpTo(Infinity);
  return cuts;
}

type Data = Record<string | number, unknown>;

const isData = (value: unknown): value is Data => typeof value === 'object' && value !== null;

/**
 * Gives `old` if the two are equal, or else `fresh` with the objects of `old` put in wherever they
 * are. Svelte skips what is the same object, so a long list or code block redraws only its growing end.
 */
export function share<T>(old: unknown, fresh: T): T {
  if (old === fresh || !isData(old) || !isData(fresh)) return fresh;
  const parts: Data = fresh;
  let isEqual = sizeOf(old) === sizeOf(parts);
  // This runs for every token in every frame, so it copies nothing.
  for (const key of Array.isArray(parts) ? parts.keys() : Object.keys(parts)) {
    if (old[key] === parts[key]) continue;
    parts[key] = share(old[key], parts[key]);
    isEqual &&= old[key] === parts[key];
  }
  return (isEqual ? old : fresh) as T;
}

function sizeOf(data: Data): number {
  return Array.isArray(data) ? data.length : Object.keys(data).length;
}

type OpenPassage = (passage: number) => void;

const OPENER = Symbol('open a passage');
const IS_SHOWN = /[^\s*_`~|]/;

export function citationsOf(sources: Sources | undefined, stageId: string): Citation[] {
  return sources?.citations?.filter((citation) => citation.stageId === stageId) ?? [];
}

/** Hangs each citation on the last token of its sentence that Markdown shows. */
export function withCitations<M extends Mark>(
  marks: M[],
  text: string,
  citations: Citation[],
): M[] {
  for (const citation of citations) {
    const last = overlapping(marks, citation).findLast(({ start, end }) =>
      IS_SHOWN.test(text.slice(start, end)),
    );
    if (last) last.cites = [...new Set([...(last.cites ?? []), citation.passage])];
  }
  return marks;
}

/** For the citations anywhere within the calling component. */
export function openPassagesWith(open: OpenPassage): void {
  setContext(OPENER, open);
}

export function passageOpener(): OpenPassage {
  return getContext(OPENER);
}
