import { daysAfter } from '../../lab/insights/calendar.ts';
import type { Scope } from '../../lab/insights/replies.ts';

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

/** What the person has chosen to look at. */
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

/** With a time and no zone, a date is read in the person's own zone. */
function midnight(day: string, daysLater: number): number | null {
  const moment = Date.parse(`${day}T00:00`);
  return day && Number.isFinite(moment) ? daysAfter(moment, daysLater) : null;
}
