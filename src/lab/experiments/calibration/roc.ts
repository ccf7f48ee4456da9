import { mean } from 'simple-statistics';
import { auroc, bootstrapInterval, wilsonInterval, type Interval } from '../../statistics.ts';
import { clustersOf } from './folds.ts';
import { sweep } from './sweep.ts';

export interface Marked {
  score: number;
  wrong: boolean;
  pattern?: string;
}

/** The shares of wrong drafts and of right ones that score above the threshold. */
export interface RocPoint {
  threshold: number;
  caught: number;
  falseAlarms: number;
}

export interface Estimate {
  value: number;
  interval: Interval;
}

/** From the highest threshold down. Empty without both right and wrong drafts. */
export function rocCurve(drafts: readonly Marked[]): RocPoint[] {
  const [right, wrong] = counts(drafts);
  if (right === 0 || wrong === 0) return [];
  const fired = [0, 0];
  return sweep(drafts.map(({ score, wrong }) => ({ score, wrong }))).map((step) => {
    for (const draft of step.joining) fired[Number(draft.wrong)]++;
    return { threshold: step.threshold, falseAlarms: fired[0] / right, caught: fired[1] / wrong };
  });
}

export function estimateAuroc(drafts: readonly Marked[], seed: number): Estimate | null {
  const value = auroc(drafts.map(({ score, wrong }) => ({ score, positive: wrong })));
  if (value === null) return null;
  const { low, high } = intervalOf(influences(drafts), drafts, seed, 0);
  // A handful of wrong drafts that all score high shows no spread, and proves little.
  const fewer = Math.min(...counts(drafts));
  const surest = wilsonInterval(fewer, fewer).low;
  return { value, interval: { low: Math.min(low, surest), high: Math.max(high, 1 - surest) } };
}

/** The AUROC of `after` less that of `before`: the same drafts, right and wrong, scored twice. */
export function aurocGain(
  after: readonly Marked[],
  before: readonly Marked[],
  seed: number,
): Estimate {
  const earlier = influences(before);
  const gains = influences(after).map((value, at) => value - earlier[at]);
  return { value: mean(gains), interval: intervalOf(gains, after, seed, -1) };
}

function counts(drafts: readonly Marked[]): [right: number, wrong: number] {
  const wrong = drafts.filter((draft) => draft.wrong).length;
  return [drafts.length - wrong, wrong];
}

/**
 * A value for each draft, whose mean is the AUROC and varies as it does. It comes from DeLong's
 * placement: the share of the other class that the draft is ranked rightly against.
 */
function influences(drafts: readonly Marked[]): number[] {
  const [right, wrong] = counts(drafts);
  const curve = rocCurve(drafts);
  const steps = new Map(curve.map(({ threshold }, at) => [threshold, at]));
  const placements = drafts.map((draft) => {
    const at = steps.get(draft.score)!;
    const [above, tied] = [curve[at], curve[at + 1] ?? curve[at]];
    return draft.wrong
      ? 1 - (above.falseAlarms + tied.falseAlarms) / 2
      : (above.caught + tied.caught) / 2;
  });
  const area = mean(placements);
  return placements.map(
    (placement, at) =>
      area + ((placement - area) * drafts.length) / (drafts[at].wrong ? wrong : right),
  );
}

function intervalOf(
  values: number[],
  drafts: readonly Marked[],
  seed: number,
  least: number,
): Interval {
  const clusters = clustersOf(drafts).map((places) => places.map((at) => values[at]));
  return bootstrapInterval(clusters, seed, least);
}
