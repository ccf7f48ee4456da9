import * as v from 'valibot';
import { badInput } from '../../engine/fault.ts';
import { PRECISIONS, type ModelInfo, type Precision } from '../../engine/model.ts';
import { isSmallModel } from '../settings.ts';
import { EVIDENCE_KINDS, type Evidence } from '../trace.ts';
import { ANSWER_KINDS, type AnswerKind } from './kind.ts';
import type { Weights } from './score.ts';
import shipped from './shipped.json' with { type: 'json' };

export const CALIBRATION_FORMAT = 1;
/** The number of right and wrong drafts of one kind that it takes to fit its weights. */
export const MIN_DRAFTS_FOR_FIT = 40;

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
  /** False if the model's review of its own answers was measured and did not help. */
  reviewHelps?: boolean;
  /** The share of answers that were right, for each kind of evidence that was measured. */
  evidence?: Partial<Record<Evidence, number>>;
}

/** Written by scripts/calibrate.ts. The first is of a small model, and the last of a capable one. */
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
  const own = SHIPPED.find((calibration) => isCalibrationFor(calibration, model));
  return own ?? SHIPPED.find((calibration) => isGgufOf(calibration, model)) ?? null;
}

/** A GGUF file of the same model with as many bits, as in `NAME-GGUF:Q4_K_M` or `NAME-Q4_K_M.gguf`. */
function isGgufOf({ model, precision }: Calibration, other: Calibrated): boolean {
  const name = /([^/\\:]+?)(?:-GGUF:q\d\w*|[-.]q\d\w*\.gguf)$/i.exec(other.id)?.[1].toLowerCase();
  const whole = model.split('/').at(-1)!.toLowerCase();
  return (
    precision === other.precision && (name === whole || name === whole.replace(/-[\d.]+b$/, ''))
  );
}

/** A capable model with no calibration ranks its drafts by another's weights, which give no probability. */
export function borrowedFor(info: ModelInfo): Calibration | null {
  if (isSmallModel(info)) return null;
  const { format, source, kinds } = SHIPPED.at(-1)!;
  const unmeasured = { labelled: false, drafts: 0, scores: [], faulty: 0 };
  const borrowed = Object.entries(kinds).map(([kind, { weights }]) => [
    kind,
    { weights, ...unmeasured },
  ]);
  return {
    format,
    source,
    model: info.id,
    precision: info.precision,
    kinds: Object.fromEntries(borrowed),
  };
}

/** Fills whatever `top` leaves out from `base`, kind by kind. */
export function mergeCalibrations(
  top: Calibration | null,
  base: Calibration | null,
): Calibration | null {
  return top ? { ...base, ...top, kinds: { ...base?.kinds, ...top.kinds } } : base;
}

export function weightsFor(kind: AnswerKind, calibration: Calibration | null): Weights {
  return [calibration, ...SHIPPED].find((each) => each?.kinds[kind])?.kinds[kind]!.weights ?? {};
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
  reviewHelps: v.optional(v.boolean()),
  evidence: v.optional(v.record(v.picklist(EVIDENCE_KINDS), between(0, 1))),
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
