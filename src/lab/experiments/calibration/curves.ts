import { mean, sum } from 'simple-statistics';
import { chanceWrong } from '../../../reflection/gate/score.ts';
import { STRATEGIES } from '../../../reflection/strategies/index.ts';
import { auroc, bootstrapInterval, wilsonInterval, type Interval } from '../../statistics.ts';
import type { Arm } from '../arms.ts';
import { creditOf, type ItemResult } from '../experiment.ts';
import { clustersOf } from './regression.ts';

interface Gated {
  score: number;
  /** A failed check fires the gate at any threshold. */
  faulty?: boolean;
}

/** A threshold, and the share of drafts on which the gate then fires. */
export interface ThresholdPoint {
  threshold: number;
  activation: number;
}

/**
 * Lowers the threshold through every score, and gives the drafts that the gate newly fires on at
 * each. The first step has only the failed checks; the last is 0, which fires on everything.
 */
export function sweep<T extends Gated>(
  drafts: readonly T[],
): (ThresholdPoint & { joining: T[] })[] {
  const sorted = drafts.toSorted((a, b) => b.score - a.score);
  const waiting = sorted.filter(({ faulty }) => !faulty);
  const faulty = sorted.filter((draft) => draft.faulty);
  let next = 0;
  return [...new Set([...sorted.map(({ score }) => score), 0])].map((threshold, step) => {
    const from = next;
    while (next < waiting.length && (waiting[next].score > threshold || threshold === 0)) next++;
    const joining = [...(step === 0 ? faulty : []), ...waiting.slice(from, next)];
    return { threshold, activation: (faulty.length + next) / drafts.length, joining };
  });
}

export interface LabelledScore {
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

/** The ROC curve from the highest threshold down. It is empty unless both classes are present. */
export function rocCurve(drafts: readonly LabelledScore[]): RocPoint[] {
  const [right, wrong] = counts(drafts);
  if (right === 0 || wrong === 0) return [];
  const fired = [0, 0];
  return sweep(drafts.map(({ score, wrong }) => ({ score, wrong }))).map((step) => {
    for (const draft of step.joining) fired[Number(draft.wrong)]++;
    return { threshold: step.threshold, falseAlarms: fired[0] / right, caught: fired[1] / wrong };
  });
}

export function estimateAuroc(drafts: readonly LabelledScore[], seed: number): Estimate | null {
  const value = auroc(drafts.map(({ score, wrong }) => ({ score, positive: wrong })));
  if (value === null) return null;
  const { low, high } = intervalOf(influences(drafts), drafts, seed, 0);
  // A few wrong drafts that all score high have no variance, so a Wilson bound widens the interval.
  const fewer = Math.min(...counts(drafts));
  const bound = wilsonInterval(fewer, fewer).low;
  return { value, interval: { low: Math.min(low, bound), high: Math.max(high, 1 - bound) } };
}

/** The AUROC of `after` minus that of `before`, which are two scorings of the same drafts. */
export function aurocGain(
  after: readonly LabelledScore[],
  before: readonly LabelledScore[],
  seed: number,
): Estimate {
  const earlier = influences(before);
  const gains = influences(after).map((value, at) => value - earlier[at]);
  return { value: mean(gains), interval: intervalOf(gains, after, seed, -1) };
}

function counts(drafts: readonly LabelledScore[]): [right: number, wrong: number] {
  const wrong = drafts.filter((draft) => draft.wrong).length;
  return [drafts.length - wrong, wrong];
}

/**
 * Each draft's influence value, whose mean is the AUROC and whose variance is DeLong's. A draft's
 * placement is the share of the other class against which it is ranked correctly.
 */
function influences(drafts: readonly LabelledScore[]): number[] {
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
  drafts: readonly LabelledScore[],
  seed: number,
  min: number,
): Interval {
  const clusters = clustersOf(drafts).map((places) => places.map((at) => values[at]));
  return bootstrapInterval(clusters, seed, min);
}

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

const DRAFTS_PER_BIN = 20;
const MAX_BINS = 10;

/** Bins of equal count, except that equal scores share a bin. It needs at least one draft. */
export function reliabilityOf(drafts: readonly LabelledScore[]): Reliability {
  const sorted = drafts
    .map(({ score, wrong }) => ({ chance: chanceWrong(score), wrong: Number(wrong) }))
    .sort((a, b) => a.chance - b.chance);
  const wanted = Math.min(MAX_BINS, Math.ceil(sorted.length / DRAFTS_PER_BIN));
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

/** What a gate with this threshold would have made of the run, against the plain drafts. */
export interface ReplayPoint extends ThresholdPoint {
  /** The mean gain in credit, from -1 to 1. */
  gain: number;
  /** Items that scored higher, and lower. */
  fixes: number;
  breaks: number;
  /** Compute relative to the plain drafts. */
  cost: number;
}

export interface Replay {
  /** One for each step of the sweep, as far down as the run shows what reflecting would do. */
  points: ReplayPoint[];
  /** The two ends of the line that a gate by chance follows. Null unless every step is known. */
  random: [ReplayPoint, ReplayPoint] | null;
}

/**
 * Replays a run at each threshold: the arm's outcome where the gate fires, and the draft's
 * elsewhere.
 */
export function replay(
  drafts: readonly (Gated & { result: Pick<ItemResult, 'arms'> })[],
  arms: readonly Arm[],
  armIndex: number,
): Replay {
  const arm = arms[armIndex];
  const strategy = STRATEGIES.find(({ id }) => id === arm.strategy);
  const gated = isGated(arm);
  // Where the arm's own gate did not fire, the effect of reflecting is unknown.
  const isKnown = ({ faulty, result }: (typeof drafts)[number]): boolean => {
    const { gate, reflected } = result.arms[armIndex];
    return faulty || reflected || Boolean(gate?.cause);
  };
  const plainCompute = sum(drafts.map(({ result }) => result.arms[0].compute));
  const steps = sweep(drafts);
  const points: ReplayPoint[] = [];
  let [credit, compute, fixes, breaks] = [0, plainCompute, 0, 0];
  for (const { joining, ...cut } of steps) {
    if (gated && !joining.every(isKnown)) break;
    for (const { result } of joining) {
      const [plain, reflected] = [result.arms[0], result.arms[armIndex]];
      const change = creditOf(reflected.score) - creditOf(plain.score);
      credit += change;
      fixes += Number(change > 0);
      breaks += Number(change < 0);
      // A strategy that writes its own draft would start only after the gate had read the plain one.
      compute += reflected.compute - (strategy?.draft ? 0 : plain.compute);
    }
    const cost = plainCompute > 0 ? compute / plainCompute : 1;
    points.push({ ...cut, gain: credit / drafts.length, fixes, breaks, cost });
  }
  return { points, random: points.length === steps.length ? [points[0], points.at(-1)!] : null };
}

/** Whether the arm chose which drafts to reflect on. */
export function isGated({ settings }: Arm): boolean {
  return 'threshold' in settings && settings.threshold !== 0;
}
