import { sum } from 'simple-statistics';
import { STRATEGIES } from '../../../reflection/strategies/index.ts';
import type { Arm } from '../arms.ts';
import { creditOf, type ItemResult } from '../experiment.ts';
import { sweep, type Cut, type Gated } from './sweep.ts';

/** What a gate with this threshold would have made of the run, against the plain drafts. */
export interface ReplayPoint extends Cut {
  /** In credit, from -1 to 1. */
  gain: number;
  /** Items that scored higher, and lower. */
  fixes: number;
  breaks: number;
  /** Compute over that of the plain drafts. */
  cost: number;
}

export interface Replay {
  /** One for each step of the sweep, as far down as the run shows what reflecting would do. */
  points: ReplayPoint[];
  /** The two ends of the line that a gate by chance follows. Null unless every step is known. */
  random: [ReplayPoint, ReplayPoint] | null;
}

/** Takes the arm's result and cost where the gate would fire, and the plain draft's elsewhere. */
export function replay(
  drafts: readonly (Gated & { result: Pick<ItemResult, 'arms'> })[],
  arms: readonly Arm[],
  armIndex: number,
): Replay {
  const arm = arms[armIndex];
  const strategy = STRATEGIES.find(({ id }) => id === arm.strategy);
  const gated = isGated(arm);
  // Where the arm's own gate stayed shut, nobody knows what reflecting would have done.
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
