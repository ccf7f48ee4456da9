import type { ModelInfo, Precision } from '../../engine/model.ts';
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
  /** The scores of those that passed the checks, at evenly spaced ranks, lowest first. */
  scores: number[];
  /** The share that failed a check. */
  faulty: number;
}

/** Plain data, for one model at one precision. A kind that is left out was not measured. */
export interface Calibration {
  format: typeof CALIBRATION_FORMAT;
  model: string;
  precision: Precision;
  /** Finds the same weights under another name, as in a folder. */
  weightsChecksum?: string;
  /** What it was made from, for the person. */
  source: string;
  kinds: Partial<Record<AnswerKind, KindCalibration>>;
  /** False where the model's own second attempts were measured and did not help `auto`. */
  voteHelps?: boolean;
}

/** Made by scripts/calibrate.ts. The first lends its weights to models that have none. */
export const SHIPPED = shipped as Calibration[];

export type Calibrated = Pick<ModelInfo, 'id' | 'precision' | 'weightsChecksum'>;

export function isFor(calibration: Calibration, model: Calibrated): boolean {
  const isSameWeights =
    model.weightsChecksum && calibration.weightsChecksum === model.weightsChecksum;
  return (
    calibration.precision === model.precision &&
    (calibration.model === model.id || Boolean(isSameWeights))
  );
}

export function shippedFor(model: Calibrated): Calibration | null {
  return SHIPPED.find((calibration) => isFor(calibration, model)) ?? null;
}

/** `top`, with what it leaves out taken from `base`, kind by kind. */
export function laidOver(top: Calibration | null, base: Calibration | null): Calibration | null {
  return top ? { ...base, ...top, kinds: { ...base?.kinds, ...top.kinds } } : base;
}

export function weightsFor(kind: AnswerKind, calibration: Calibration | null): Weights {
  return (calibration?.kinds[kind] ?? SHIPPED[0].kinds[kind])?.weights ?? {};
}
