import type { Estimate } from '../../lab/insights/estimates.ts';
import { percent, range } from '../../lab/runs/labels.ts';
import { plural } from '../../reflection/text/words.ts';
import { choiceOf } from '../../store/chat/strategy-choices.ts';
import { formatCount, formatDuration } from '../format.ts';

const DAYS = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', year: 'numeric' });

export function replyCount(count: number): string {
  return plural(count, 'reply', 'replies');
}

/** A trace from another version may name a strategy that this one lacks. */
export function strategyName(id: string): string {
  const choice = choiceOf(id);
  return choice.id === id ? choice.label : id;
}

export function dayText(moment: number): string {
  return DAYS.format(moment);
}

export function daysText(from: number, until: number): string {
  return DAYS.formatRange(from, until);
}

/** With intervals as wide as these, a decimal would be noise. */
export function wholePercent(share: number): string {
  const isNearAnEnd = (share > 0 && share < 0.01) || (share > 0.99 && share < 1);
  return isNearAnEnd ? percent(share) : `${formatCount(share * 100)}%`;
}

export function intervalText({ interval }: Estimate, format = wholePercent): string {
  return interval ? range(interval, format) : 'no interval yet';
}

export function signedDuration(ms: number): string {
  return `${ms < 0 ? '−' : '+'}${formatDuration(Math.abs(ms))}`;
}
