import { mean, sum } from 'simple-statistics';
import { chanceWrong } from '../../../reflection/gate/score.ts';
import { wilsonInterval, type Interval } from '../../statistics.ts';
import type { Marked } from './roc.ts';

export interface Bin {
  count: number;
  /** The mean chance of being wrong that the gate gave, and the share that was wrong. */
  predicted: number;
  observed: number;
  interval: Interval;
}

export interface Reliability {
  bins: Bin[];
  /** Expected calibration error: the mean gap between predicted and observed. */
  ece: number;
  brier: number;
}

const DRAFTS_A_BIN = 20;
const MOST_BINS = 10;

/** Bins of equal count, but for equal scores, which always share one. Needs at least one draft. */
export function reliabilityOf(drafts: readonly Marked[]): Reliability {
  const sorted = drafts
    .map(({ score, wrong }) => ({ chance: chanceWrong(score), wrong: Number(wrong) }))
    .sort((a, b) => a.chance - b.chance);
  const wanted = Math.min(MOST_BINS, Math.ceil(sorted.length / DRAFTS_A_BIN));
  const bins: Bin[] = [];
  for (let bin = 1, from = 0; from < sorted.length; bin++) {
    let end = Math.round((bin * sorted.length) / wanted);
    if (end <= from) continue;
    while (sorted[end]?.chance === sorted[end - 1].chance) end++;
    const own = sorted.slice(from, end);
    const wrong = sum(own.map((draft) => draft.wrong));
    bins.push({
      count: own.length,
      predicted: mean(own.map(({ chance }) => chance)),
      observed: wrong / own.length,
      interval: wilsonInterval(wrong, own.length),
    });
    from = end;
  }
  const gaps = bins.map(({ count, predicted, observed }) => count * Math.abs(predicted - observed));
  return {
    bins,
    ece: sum(gaps) / sorted.length,
    brier: mean(sorted.map(({ chance, wrong }) => (chance - wrong) ** 2)),
  };
}
