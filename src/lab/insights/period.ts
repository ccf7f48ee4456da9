import { measure, type Measured } from './rates.ts';
import { groupReplies, type Reply, type Scope } from './replies.ts';

type Unit = 'day' | 'week' | 'month' | 'year';

const DAY_MS = 86_400_000;

/** The longest span, in days, that each unit is used for, so that a chart has at most 25 points. */
const SPANS: [Unit, number][] = [
  ['day', 21],
  ['week', 160],
  ['month', 720],
  ['year', Infinity],
];

/** The start of the unit that holds this time, in the user's time zone. Weeks start on Monday. */
function startOf(unit: Unit, time: number): number {
  const date = new Date(time);
  if (unit === 'week') date.setDate(date.getDate() - ((date.getDay() + 6) % 7));
  if (unit === 'month') date.setDate(1);
  if (unit === 'year') date.setMonth(0, 1);
  return date.setHours(0, 0, 0, 0);
}

/** The start of a later or an earlier day. Days differ in length where the clocks change. */
export function daysAfter(time: number, days: number): number {
  const date = new Date(time);
  return startOf('day', date.setDate(date.getDate() + days));
}

interface ThumbsOverTime {
  unit: Unit;
  /** Oldest first. A stretch without a thumb has no point. */
  points: (Measured & { start: number })[];
}

/** Groups thumbs by when each reply was written, and not by when it was rated. */
export function thumbsOverTime(replies: Reply[]): ThumbsOverTime {
  const rated = measure('thumbs', replies).among.toSorted((a, b) => a.createdAt - b.createdAt);
  const days = rated.length && (rated.at(-1)!.createdAt - rated[0].createdAt) / DAY_MS;
  const [unit] = SPANS.find(([, maxDays]) => days <= maxDays)!;
  const groups = groupReplies(rated, ({ createdAt }) => startOf(unit, createdAt));
  return {
    unit,
    points: [...groups].map(([start, own]) => ({ start, ...measure('thumbs', own) })),
  };
}

/** A number of days that ends with today, or else all time, or the two dates of the view. */
export type Period = number | 'all' | 'dates';

export const PERIODS: [Period, string][] = [
  ['all', 'All time'],
  [1, 'Today'],
  [7, 'Last 7 days'],
  [30, 'Last 30 days'],
  [90, 'Last 90 days'],
  ['dates', 'Between dates'],
];

/** What the user has chosen to look at. */
export interface View extends Pick<Scope, 'model' | 'strategy'> {
  period: Period;
  /** As a date field gives them; an empty one leaves that end open. */
  firstDay: string;
  lastDay: string;
}

export const WHOLE_VIEW: View = {
  period: 'all',
  firstDay: '',
  lastDay: '',
  model: null,
  strategy: null,
};

export function scopeOf({ period, firstDay, lastDay, model, strategy }: View, now: number): Scope {
  const scope = { from: null, to: null, model, strategy };
  if (period === 'all') return scope;
  if (period !== 'dates') return { ...scope, from: daysAfter(now, 1 - period) };
  return { ...scope, from: midnight(firstDay, 0), to: midnight(lastDay, 1) };
}

/** With a time and no zone, a date is read in the user's own zone. */
function midnight(day: string, daysLater: number): number | null {
  const time = Date.parse(`${day}T00:00`);
  return day && Number.isFinite(time) ? daysAfter(time, daysLater) : null;
}
