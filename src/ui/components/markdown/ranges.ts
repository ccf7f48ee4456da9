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
