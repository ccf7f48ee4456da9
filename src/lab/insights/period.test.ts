import { expect, test } from 'vitest';
import { scopeOf, WHOLE_VIEW } from './period.ts';

const march = (day: number, hour = 0) => new Date(2026, 2, day, hour).getTime();

test.each([
  [{ period: 1 }, march(20), null],
  [{ period: 7 }, march(14), null],
  [{ period: 'dates', firstDay: '2026-03-02', lastDay: '2026-03-02' }, march(2), march(3)],
  [{ period: 'dates', lastDay: '2026-03-09' }, null, march(10)],
  [{ period: 'all', firstDay: '2026-03-02' }, null, null],
])('%j is whole days in the user’s own time zone', (view, from, to) => {
  expect(scopeOf({ ...WHOLE_VIEW, ...view }, march(20, 15))).toMatchObject({ from, to });
});
