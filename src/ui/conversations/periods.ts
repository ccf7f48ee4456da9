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
