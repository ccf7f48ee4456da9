import type { ModelInfo } from '../../engine/model.ts';
import { isCalibrationFor, type Calibration } from '../../reflection/gate/calibration.ts';
import type { DraftFeatures } from '../../reflection/gate/score.ts';
import type { GateDecision, Trace } from '../../reflection/trace.ts';
import type { ItemSource, ModelChoice, Versioned } from '../runs/run.ts';
import type { ItemSet, Score, ScorerId } from '../tasks/task.ts';
import type { Arm } from './arms.ts';

export const EXPERIMENT_FORMAT = 1;

/** All that is needed to run an experiment, to resume it and to repeat it. Plain data. */
export interface Experiment extends ItemSet, Versioned {
  format: typeof EXPERIMENT_FORMAT;
  id: string;
  createdAt: number;
  source: ItemSource;
  scorer: ScorerId;
  seed: number;
  maxTokens: number;
  models: ModelChoice[];
  /** Null lets each model review itself. */
  critic: ModelChoice | null;
  /** The plain draft comes first. */
  arms: Arm[];
  /** The person's own, as they were at planning. A model with none here takes the shipped one. */
  calibrations?: Calibration[];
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
  /** Whether a separate critic ran. This and the next are absent from older runs. */
  consulted?: boolean;
  /** Null where the arm took no notice of the gate. */
  gate?: Pick<GateDecision, 'score' | 'cause'> | null;
  /** Whether the answer ran into the token limit or the context window. */
  cutOff: boolean;
  /** Why there is no answer, for an item that does not fit the model's window. */
  fault: string | null;
}

/** One model on one item, under every arm. It is saved whole or not at all. */
export interface ItemResult {
  /** An index into the experiment's models. */
  model: number;
  itemId: string;
  /** The weights that really ran. */
  generator: ModelInfo;
  critic: ModelInfo | null;
  /** The exact prompt of the draft. */
  prompt: string;
  gateScore: number | null;
  /** Of the plain draft, with whether it failed a check. Absent if it never ran, or in older runs. */
  reading?: DraftFeatures;
  faulty?: boolean;
  /** In the order of the experiment's arms. */
  arms: ArmResult[];
}

export interface FinishedItem {
  result: ItemResult;
  /** In the order of the experiment's arms. */
  traces: Trace[];
}

/** What a score adds to accuracy: 1 or 0, or the graded value where there is no right or wrong. */
export function creditOf({ correct, value }: Score): number {
  return correct === null ? value : Number(correct);
}

/** Those of the person's own that are for weights which ran. */
export function calibrationsUsed(
  { calibrations = [] }: Experiment,
  results: ItemResult[],
): Calibration[] {
  return calibrations.filter((each) =>
    results.some(({ generator }) => isCalibrationFor(each, generator)),
  );
}
