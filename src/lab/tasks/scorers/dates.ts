export const MONTHS =
  'january february march april may june july august september october november december'.split(
    ' ',
  );

// With the midnight that a spreadsheet or pandas adds to a date.
const IN_DIGITS =
  /(?<![\w/.-])(?:(\d{4})([-/.])(\d\d?)\2(\d\d?)|(\d\d?)([-/.])(\d\d?)\6(\d{4}))(?:[ T]0?0:00(?::00)?)?(?![\d/]|[-.]\d)/g;

/** Writes each date in digits as "july 4 1776", unless it could be either of two dates. */
export function withDatesSpelt(text: string): string {
  return text.replace(IN_DIGITS, (written, ...parts: string[]) => {
    const readings = readingsOf(parts);
    return readings.length === 1 ? readings[0] : written;
  });
}

/** Whether it holds a date such as 03/04/2024, which Britain and America read differently. */
export function hasAmbiguousDate(text: string): boolean {
  return [...text.matchAll(IN_DIGITS)].some(([, ...parts]) => readingsOf(parts).length > 1);
}

function readingsOf([year, , month, day, first, mark, second, lastYear]: string[]): string[] {
  const spelt = (y: string, m: string, d: string): string[] =>
    MONTHS[+m - 1] && +d >= 1 && +d <= 31 ? [`${MONTHS[+m - 1]} ${+d} ${y}`] : [];
  if (year) return spelt(year, month, day);
  // Those who write a date with dots put the day first.
  const monthFirst = mark === '.' ? [] : spelt(lastYear, first, second);
  return [...new Set([...spelt(lastYear, second, first), ...monthFirst])];
}
