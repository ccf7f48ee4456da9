import { signedPoints } from '../../lab/runs/labels.ts';
import {
  compare,
  driftOf,
  laterThan,
  type Baseline,
  type Drift,
} from '../../lab/insights/baseline.ts';
import { extraTimeOf, timed } from '../../lab/insights/costs.ts';
import {
  differenceOf,
  hasInterval,
  type Difference,
  type Estimate,
} from '../../lab/insights/estimates.ts';
import { measure, RATE_IDS, RATES } from '../../lab/insights/rates.ts';
import type { Reply } from '../../lab/insights/replies.ts';
import type { Column } from '../../lab/runs/selection.ts';
import { formatCount } from '../format.ts';
import { openingOf, rateOpening, type Opening } from './opening.ts';
import { intervalText, pointsText, wholePercent } from './wording.ts';

/** One figure in the baseline, and since. */
export interface BaselineRow {
  label: string;
  before: Estimate | null;
  now: Estimate | null;
  gap: Difference | null;
  drift: Drift;
  isBetter: boolean;
  openingFor(replies: Reply[], title: string): Opening;
}

const DRIFTS: Record<Drift, string> = {
  'too-few': 'Too few to tell',
  unclear: 'No clear change',
  higher: 'Higher',
  lower: 'Lower',
};

function side(
  key: 'before' | 'now',
  heading: string,
  help: string,
): Column<BaselineRow, typeof key> {
  return {
    heading,
    help: `${help} Under each figure are its 95% interval and the number of replies that it rests on.`,
    figure: (row) => row[key] && wholePercent(row[key].value),
    interval: (row) => `${intervalText(row[key]!)} · of ${formatCount(row[key]!.count)}`,
    opens: key,
  };
}

export const BASELINE_COLUMNS: Column<BaselineRow, 'before' | 'now'>[] = [
  side('before', 'Baseline', 'As it stood when you saved it.'),
  side('now', 'Since', 'The replies in this view that came after the baseline’s last.'),
  {
    heading: 'Change',
    help: 'The later figure less the baseline’s, with its 95% interval.',
    figure: ({ gap }) => gap && pointsText(gap),
    interval: ({ gap }) => intervalText(gap!, signedPoints),
    opens: 'now',
  },
  {
    heading: 'Reading',
    help: 'A change is called one where its interval leaves out zero and each side has enough replies.',
    figure: ({ drift, gap }) => gap && DRIFTS[drift],
    opens: 'now',
  },
];

export function baselineRows(baseline: Baseline, replies: Reply[]): BaselineRow[] {
  const rates = RATE_IDS.map((id): BaselineRow => {
    const { before, now, gap, drift } = compare(id, baseline, replies);
    return {
      label: RATES[id].label,
      before,
      now: now.rate,
      gap,
      drift,
      isBetter: drift === RATES[id].better,
      openingFor: (some, title) => rateOpening(measure(id, some), title),
    };
  });
  return [...rates, timeRow(baseline, replies)].filter(({ before, now }) => before ?? now);
}

function timeRow(baseline: Baseline, replies: Reply[]): BaselineRow {
  const [before, now] = [baseline.extraTime, extraTimeOf(laterThan(baseline, replies))];
  const gap = hasInterval(before) && hasInterval(now) ? differenceOf(now, before) : null;
  const drift = driftOf(gap, Math.min(before?.count ?? 0, now?.count ?? 0));
  return {
    label: 'Extra time',
    before,
    now,
    gap,
    drift,
    isBetter: drift === 'lower',
    openingFor: (some, title) => openingOf(title, timed(some)),
  };
}
