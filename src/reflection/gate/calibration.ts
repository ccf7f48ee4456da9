import type { ModelInfo, Precision } from '../model.ts';
import type { AnswerKind, Weights } from './score.ts';
import shipped from './shipped.json' with { type: 'json' };

export const CALIBRATION_FORMAT = 1;

/** What is known of one model's doubt on one kind of answer. */
export interface KindCalibration {
  weights: Weights;
  /** Whether the weights were fitted on this model's right and wrong drafts. */
  labelled: boolean;
  /** How many drafts it rests on. */
  drafts: number;
  /** Their scores, at evenly spaced ranks from the lowest to the highest. */
  scores: number[];
  /** The share of them that failed a check. */
  faulty: number;
}

/** Plain data, for one model at one precision. A kind that is left out was not measured. */
export interface Calibration {
  format: typeof CALIBRATION_FORMAT;
  model: string;
  precision: Precision;
  /** What it was made from, for the person. */
  source: string;
  kinds: Partial<Record<AnswerKind, KindCalibration>>;
  /** False where a vote was measured and did not help, so that `auto` leaves it out. */
  voteHelps?: boolean;
}

/** Made by scripts/calibrate.ts. The first lends its weights to models that have none. */
export const SHIPPED = shipped as Calibration[];

export function isFor(
  calibration: Calibration,
  { id, precision }: Pick<ModelInfo, 'id' | 'precision'>,
): boolean {
  return calibration.model === id && calibration.precision === precision;
}

export function shippedFor(model: Pick<ModelInfo, 'id' | 'precision'>): Calibration | null {
  return SHIPPED.find((calibration) => isFor(calibration, model)) ?? null;
}

export function weightsFor(kind: AnswerKind, calibration: Calibration | null): Weights {
  return (calibration?.kinds[kind] ?? SHIPPED[0].kinds[kind])?.weights ?? {};
}
