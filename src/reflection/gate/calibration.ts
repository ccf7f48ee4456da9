import * as v from 'valibot';
import { badInput } from '../../engine/fault.ts';
import { PRECISIONS, type ModelInfo, type Precision } from '../../engine/model.ts';
import { ANSWER_KINDS, type AnswerKind } from './kind.ts';
import type { Weights } from './score.ts';
import shipped from './shipped.json' with { type: 'json' };

export const CALIBRATION_FORMAT = 1;

/** The calibration of one model for one kind of answer. */
export interface KindCalibration {
  weights: Weights;
  /** Whether the weights were fitted on this model's right and wrong drafts. */
  labelled: boolean;
  /** The number of drafts that were measured. */
  drafts: number;
  /** Evenly spaced quantiles of the scores of drafts that passed the checks, lowest first. */
  scores: number[];
  /** The share of drafts that failed a check. */
  faulty: number;
}

/** The calibration of one model at one precision. A kind that is absent was not measured. */
export interface Calibration {
  format: typeof CALIBRATION_FORMAT;
  model: string;
  precision: Precision;
  /** Identifies the same weights under another name, such as a local folder. */
  weightsChecksum?: string;
  /** Tells the user what the calibration was made from. */
  source: string;
  kinds: Partial<Record<AnswerKind, KindCalibration>>;
  /** False if the model's own second attempts were measured and did not help `auto`. */
  voteHelps?: boolean;
}

/** Written by scripts/calibrate.ts. A model with no calibration uses the weights of the first. */
export const SHIPPED = shipped as Calibration[];

export type Calibrated = Pick<ModelInfo, 'id' | 'precision' | 'weightsChecksum'>;

export function isCalibrationFor(calibration: Calibration, model: Calibrated): boolean {
  const isSameWeights =
    model.weightsChecksum && calibration.weightsChecksum === model.weightsChecksum;
  return (
    calibration.precision === model.precision &&
    (calibration.model === model.id || Boolean(isSameWeights))
  );
}

export function shippedFor(model: Calibrated): Calibration | null {
  return SHIPPED.find((calibration) => isCalibrationFor(calibration, model)) ?? null;
}

/** Fills whatever `top` leaves out from `base`, kind by kind. */
export function mergeCalibrations(
  top: Calibration | null,
  base: Calibration | null,
): Calibration | null {
  return top ? { ...base, ...top, kinds: { ...base?.kinds, ...top.kinds } } : base;
}

export function weightsFor(kind: AnswerKind, calibration: Calibration | null): Weights {
  return (calibration?.kinds[kind] ?? SHIPPED[0].kinds[kind])?.weights ?? {};
}

/** A real file takes about 3 kB. */
const MAX_CALIBRATION_BYTES = 1e6;
const MAX_WEIGHT = 1e6;

const between = (least: number, most: number): v.GenericSchema<number> =>
  v.pipe(v.number(), v.minValue(least), v.maxValue(most));

const Kind = v.object({
  weights: v.record(v.string(), between(-MAX_WEIGHT, MAX_WEIGHT)),
  labelled: v.boolean(),
  drafts: v.pipe(v.number(), v.safeInteger(), v.minValue(0)),
  scores: v.pipe(
    v.array(between(0, Number.MAX_VALUE)),
    v.checkItems((score, at, scores) => at === 0 || scores[at - 1] <= score),
  ),
  faulty: between(0, 1),
});

const CalibrationSchema = v.object({
  format: v.literal(CALIBRATION_FORMAT),
  model: v.pipe(v.string(), v.nonEmpty()),
  precision: v.picklist(PRECISIONS),
  weightsChecksum: v.optional(v.string()),
  source: v.string(),
  kinds: v.record(v.picklist(ANSWER_KINDS), Kind),
  voteHelps: v.optional(v.boolean()),
});

const Newer = v.object({ format: v.pipe(v.number(), v.gtValue(CALIBRATION_FORMAT)) });
const ADVICE = 'Choose a file that "Calibrate the gate" or "second-thought calibrate --out" wrote.';

function refuse(cause: string, advice = ADVICE): never {
  throw badInput(`This calibration file ${cause}. ${advice}`);
}

/** Lets a caller refuse a large file before it reads it. */
export function checkCalibrationSize(bytes: number): void {
  if (bytes > MAX_CALIBRATION_BYTES) refuse(`is over ${MAX_CALIBRATION_BYTES / 1e6} MB`);
}

export function readCalibration(text: string): Calibration {
  checkCalibrationSize(text.length);
  const json = v.safeParse(v.pipe(v.string(), v.trim(), v.parseJson()), text);
  if (!json.success) refuse('is not JSON');
  if (v.is(Newer, json.output)) {
    refuse(`is from a newer Second Thought (format ${json.output.format})`, 'Update to open it.');
  }
  const parsed = v.safeParse(CalibrationSchema, json.output, { abortEarly: true });
  if (parsed.success) return parsed.output;
  refuse(`has a wrong or missing value at ${v.getDotPath(parsed.issues[0]) ?? 'the top'}`);
}

export function writeCalibration(calibration: Calibration): string {
  return `${JSON.stringify(calibration, null, 2)}\n`;
}
