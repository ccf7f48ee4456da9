import { measure, type Measured } from './rates.ts';
import { groupedBy, type Reply } from './replies.ts';

export type Unit = 'day' | 'week' | 'month' | 'year';

export const DAY_MS = 86_400_000;

/** The longest span, in days, that each unit is used for. None then makes over 25 points. */
const SPANS: [Unit, number][] = [
  ['day', 21],
  ['week', 160],
  ['month', 720],
  ['year', Infinity],
];

/** When the unit that holds this moment began, in the person's own time zone. A week starts on Monday. */
export function startOf(unit: Unit, moment: number): number {
  const date = new Date(moment);
  if (unit === 'week') date.setDate(date.getDate() - ((date.getDay() + 6) % 7));
  if (unit === 'month') date.setDate(1);
  if (unit === 'year') date.setMonth(0, 1);
  return date.setHours(0, 0, 0, 0);
}

/** The start of a later or an earlier day. Days differ in length where the clocks change. */
export function daysAfter(moment: number, days: number): number {
  const date = new Date(moment);
  return startOf('day', date.setDate(date.getDate() + days));
}

export interface ThumbsOverTime {
  unit: Unit;
  /** Oldest first. A stretch without a thumb has no point. */
  points: (Measured & { start: number })[];
}

/** By when each reply was written, since it is the replies that get better or worse. */
export function thumbsOverTime(replies: Reply[]): ThumbsOverTime {
  const rated = measure('thumbs', replies).among.toSorted((a, b) => a.createdAt - b.createdAt);
  const days = rated.length && (rated.at(-1)!.createdAt - rated[0].createdAt) / DAY_MS;
  const [unit] = SPANS.find(([, most]) => days <= most)!;
  const groups = groupedBy(rated, ({ createdAt }) => startOf(unit, createdAt));
  return {
    unit,
    points: [...groups].map(([start, own]) => ({ start, ...measure('thumbs', own) })),
  };
}
