import { isCalibrationFor, type Calibration } from '../../reflection/gate/calibration.ts';
import type { DraftFeatures } from '../../reflection/gate/score.ts';
import type { GateDecision } from '../../reflection/trace.ts';
import type { Finished, RunPlan, RunResult } from '../runs/run.ts';
import { entriesOf, type ItemEntry } from '../runs/selection.ts';
import type { Item, ItemSet, Score, ScorerId } from '../tasks/task.ts';
import type { Arm } from './arms.ts';

export const EXPERIMENT_FORMAT = 1;

/** The plan of an experiment: plain data that is enough to run, resume and repeat it. */
export interface Experiment extends ItemSet, Omit<RunPlan, 'items'> {
  format: typeof EXPERIMENT_FORMAT;
  scorer: ScorerId;
  seed: number;
  maxTokens: number;
  /** The plain draft comes first. */
  arms: Arm[];
  /** The user's calibrations when the run was planned. Other models use the shipped ones. */
  calibrations?: Calibration[];
  /** The files of the shelf, which only the command line gives to a run. `id` changes with their content. */
  references?: { name: string; id: string }[];
}

/** What an arm would have spent on an item if it had run alone, from a cold cache. */
export interface Spending {
  computedTokens: number;
  cachedTokens: number;
  /** Computed tokens times the parameters of the model that computed them. */
  compute: number;
  /** The engine's time, with each batched pass split between its rows. */
  latencyMs: number;
}

export interface ArmResult extends Spending {
  traceId: string;
  answer: string;
  score: Score;
  /** The credit of the plain draft, then of each revision up to the answer. */
  creditByRound: number[];
  /** Whether there was any thinking, review or new version beside the draft. */
  reflected: boolean;
  /** Whether a separate critic ran. Older run folders lack this and `gate`. */
  consulted?: boolean;
  /** Null if the arm ignores the gate. */
  gate?: Pick<GateDecision, 'score' | 'cause'> | null;
  /** Whether the answer ran into the token limit or the context window. */
  cutOff: boolean;
  /** Why there is no answer, for an item that does not fit the model's window. */
  fault: string | null;
}

/** One model's results on one item, for every arm. */
export interface ItemResult extends RunResult {
  /** The exact prompt of the draft. */
  prompt: string;
  gateScore: number | null;
  /** The draft's gate features, and whether it failed a check. Absent if the draft never ran. */
  reading?: DraftFeatures;
  faulty?: boolean;
  /** In the order of the experiment's arms. */
  arms: ArmResult[];
}

/** Its traces are in the order of the experiment's arms. */
export type FinishedItem = Finished<ItemResult>;

/** An item with one arm's outcome. */
export interface Attempt extends ItemEntry<Item, ItemResult> {
  outcome: ArmResult;
}

/** What a score adds to accuracy: 1 or 0, or the graded value where there is no right or wrong. */
export function creditOf({ correct, value }: Score): number {
  return correct === null ? value : Number(correct);
}

/** The user's calibrations that match weights which actually ran. */
export function calibrationsUsed(
  { calibrations = [] }: Experiment,
  results: ItemResult[],
): Calibration[] {
  return calibrations.filter((each) =>
    results.some(({ generator }) => isCalibrationFor(each, generator)),
  );
}

/** One arm's finished items, in plan order. */
export function attemptsOf(
  { items }: Experiment,
  results: ItemResult[],
  { modelIndex, armIndex }: { modelIndex: number; armIndex: number },
): Attempt[] {
  return entriesOf(items, results, modelIndex).map((entry) => ({
    ...entry,
    outcome: entry.result.arms[armIndex],
  }));
}

/** The credit that an arm gained over the plain draft on one item. */
export function gainOf({ outcome, result }: Attempt): number {
  return creditOf(outcome.score) - creditOf(result.arms[0].score);
}
