const COUNT = new Intl.NumberFormat('en-GB', { maximumFractionDigits: 0 });

/** Gives "1,234". */
export function formatCount(count: number): string {
  return COUNT.format(count);
}

/** Keeps one decimal below ten, and none above. */
export function formatAmount(value: number): string {
  return value < 9.95 ? String(Number(value.toFixed(1))) : formatCount(value);
}

/** Gives "40 ms", "2.5 s", "42 s", "3 min 5 s" or "1 h 20 min". */
export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${formatAmount(ms / 1000)} s`;
  if (seconds < 3600) return inSixties(seconds, 'min', 's');
  return inSixties(Math.round(seconds / 60), 'h', 'min');
}

function inSixties(count: number, large: string, small: string): string {
  const whole = `${Math.floor(count / 60)} ${large}`;
  return count % 60 === 0 ? whole : `${whole} ${count % 60} ${small}`;
}

const PERIODS = [
  { label: 'Today', daysBack: 0 },
  { label: 'Yesterday', daysBack: 1 },
  { label: 'Past week', daysBack: 7 },
  { label: 'Past month', daysBack: 30 },
];

/** The heading under which a time is listed, by the local calendar. */
export function periodOf(time: number, now: Date = new Date()): string {
  const startOf = (daysBack: number): number =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysBack).getTime();
  return PERIODS.find(({ daysBack }) => time >= startOf(daysBack))?.label ?? 'Earlier';
}
