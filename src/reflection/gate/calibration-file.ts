import * as v from 'valibot';
import { badInput } from '../../engine/fault.ts';
import { CALIBRATION_FORMAT, type Calibration } from './calibration.ts';
import { ANSWER_KINDS } from './score.ts';
import { PRECISIONS } from '../../engine/model.ts';

/** A real file takes about 3 kB. */
const MOST_CALIBRATION_BYTES = 1e6;
const MOST_WEIGHT = 1e6;

const between = (least: number, most: number): v.GenericSchema<number> =>
  v.pipe(v.number(), v.minValue(least), v.maxValue(most));

const Kind = v.object({
  weights: v.record(v.string(), between(-MOST_WEIGHT, MOST_WEIGHT)),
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

/** For a caller that knows a file's size before it reads it. */
export function checkCalibrationSize(bytes: number): void {
  if (bytes > MOST_CALIBRATION_BYTES) refuse(`is over ${MOST_CALIBRATION_BYTES / 1e6} MB`);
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
