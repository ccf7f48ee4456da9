import { mean, quantileSorted } from 'simple-statistics';
import { badInput } from '../../../engine/fault.ts';
import {
  CALIBRATION_FORMAT,
  MIN_DRAFTS_FOR_FIT,
  weightsFor,
  type Calibration,
  type KindCalibration,
} from '../../../reflection/gate/calibration.ts';
import { ANSWER_KINDS, type AnswerKind } from '../../../reflection/gate/kind.ts';
import {
  doubtOf,
  extractFeatures,
  FEATURES,
  type DraftFeatures,
  type Features,
  type Weights,
} from '../../../reflection/gate/score.ts';
import { fullTokens, versionsOf, type Trace } from '../../../reflection/trace.ts';
import { findScorer } from '../../tasks/scorers/index.ts';
import { attemptsOf, type Attempt, type Experiment, type ItemResult } from '../experiment.ts';
import { fitWeights } from './regression.ts';

/** What a calibration needs to know about one plain draft. */
export interface Draft {
  reading: DraftFeatures;
  /** Whether a check failed. */
  faulty: boolean;
  /** Null on a graded task. */
  wrong: boolean | null;
  /** Drafts of one pattern are not independent. */
  pattern?: string;
}

export interface RunDraft extends Draft {
  result: ItemResult;
}

const TRACE_BATCH_SIZE = 25;

/**
 * One model's plain drafts, without those that overflowed its context window. If a draft was stored
 * with other features than the current ones, they are recomputed from its trace.
 */
export async function draftsOf(
  { experiment, results }: { experiment: Experiment; results: ItemResult[] },
  modelIndex: number,
  plainTrace: (result: ItemResult) => Promise<Trace | null>,
): Promise<RunDraft[]> {
  const scorer = findScorer(experiment.scorer);

  async function read({ item, result }: Attempt): Promise<Omit<Draft, 'wrong'> | null> {
    const { reading, faulty = false } = result;
    if (reading && featureNames(reading.features) === featureNames(FEATURES[reading.kind]([], '')))
      return { reading, faulty };
    const trace = await plainTrace(result);
    if (!trace?.gate) return null;
    const asked = scorer.prompt(item, experiment.databases).findLast(({ role }) => role === 'user');
    return {
      reading: extractFeatures(fullTokens(versionsOf(trace)[0]), asked?.content ?? ''),
      faulty: trace.gate.cause === 'check',
    };
  }

  async function toDrafts(attempt: Attempt): Promise<RunDraft[]> {
    const { item, result, outcome } = attempt;
    const known = outcome.fault === null && (await read(attempt));
    const wrong = outcome.score.correct === null ? null : !outcome.score.correct;
    return known ? [{ ...known, wrong, pattern: item.pattern, result }] : [];
  }

  const attempts = attemptsOf(experiment, results, { modelIndex, armIndex: 0 });
  const drafts: RunDraft[] = [];
  for (let at = 0; at < attempts.length; at += TRACE_BATCH_SIZE) {
    const some = await Promise.all(attempts.slice(at, at + TRACE_BATCH_SIZE).map(toDrafts));
    drafts.push(...some.flat());
  }
  return drafts;
}

function featureNames(features: Features): string {
  return Object.keys(features).sort().join();
}

export interface CalibrationRequest extends Pick<
  Calibration,
  'model' | 'precision' | 'weightsChecksum' | 'source'
> {
  /** Whether to refit the weights to give a probability. Otherwise only the rate is calibrated. */
  labels: boolean;
  /** The model's current calibration. Null uses the shipped weights, as the gate does. */
  prior: Calibration | null;
  /** Pulls the fit toward zero, and not toward the prior's weights. */
  fresh?: boolean;
}

const MIN_DRAFTS_FOR_RATE = 20;
const MIN_PER_CLASS = 5;
const QUANTILES = 41;

export const SCORED_KINDS = ANSWER_KINDS.filter((kind) => kind !== 'open');

/** Calibrates each kind of answer that has enough drafts. `shortfall` explains the others. */
export function calibrate(drafts: readonly Draft[], request: CalibrationRequest): Calibration {
  const kinds: Calibration['kinds'] = {};
  for (const kind of SCORED_KINDS) {
    const own = ofKind(drafts, kind);
    if (own.length >= MIN_DRAFTS_FOR_RATE) kinds[kind] = calibrateKind(own, kind, request);
  }
  if (Object.keys(kinds).length === 0) throw badInput(explainTooFewDrafts(drafts));
  const { model, precision, weightsChecksum, source } = request;
  return { format: CALIBRATION_FORMAT, model, precision, weightsChecksum, source, kinds };
}

export function ofKind<T extends Draft>(drafts: readonly T[], kind: AnswerKind): T[] {
  return drafts.filter(({ reading }) => reading.kind === kind);
}

/** Says why these drafts of one kind are too few for the requested calibration, or returns null. */
export function shortfall(drafts: readonly Draft[], labels: boolean): string | null {
  if (drafts.length < MIN_DRAFTS_FOR_RATE) {
    return `Left as it was: calibrating takes ${MIN_DRAFTS_FOR_RATE} drafts, and this has ${drafts.length}.`;
  }
  if (!labels) return null;
  const wrong = drafts.filter((draft) => draft.wrong === true).length;
  const right = drafts.filter((draft) => draft.wrong === false).length;
  if (right + wrong === 0) return 'Calibrated to a rate: a graded task has no right or wrong.';
  if (right + wrong >= MIN_DRAFTS_FOR_FIT && Math.min(right, wrong) >= MIN_PER_CLASS) {
    return null;
  }
  return (
    `Calibrated to a rate: a probability takes ${MIN_DRAFTS_FOR_FIT} drafts, with ${MIN_PER_CLASS} ` +
    `right and ${MIN_PER_CLASS} wrong among them, and this has ${right} right and ${wrong} wrong.`
  );
}

export function fitKind(
  drafts: readonly Draft[],
  kind: AnswerKind,
  { prior, fresh }: CalibrationRequest,
): Weights {
  const examples = drafts.flatMap(({ reading: { features }, wrong }) =>
    wrong === null ? [] : [{ features, wrong }],
  );
  return fitWeights(examples, fresh ? {} : weightsFor(kind, prior));
}

function calibrateKind(
  drafts: Draft[],
  kind: AnswerKind,
  request: CalibrationRequest,
): KindCalibration {
  const labelled = request.labels && shortfall(drafts, true) === null;
  const exact = labelled ? fitKind(drafts, kind, request) : weightsFor(kind, request.prior);
  const weights = Object.fromEntries(Object.entries(exact).map(([name, w]) => [name, rounded(w)]));
  // A failed check fires the gate whatever the score, so the threshold is set among the rest.
  const passing = drafts.filter(({ faulty }) => !faulty);
  const sorted = (passing.length > 0 ? passing : drafts)
    .map(({ reading }) => doubtOf(reading, weights))
    .sort((a, b) => a - b);
  const quantile = (at: number): number => rounded(quantileSorted(sorted, at / (QUANTILES - 1)));
  return {
    weights,
    labelled,
    drafts: drafts.length,
    scores: Array.from({ length: QUANTILES }, (_, at) => quantile(at)).sort((a, b) => a - b),
    faulty: rounded(mean(drafts.map(({ faulty }) => Number(faulty)))),
  };
}

function rounded(value: number): number {
  return Number(value.toPrecision(5));
}

function explainTooFewDrafts(drafts: readonly Draft[]): string {
  const most = Math.max(...SCORED_KINDS.map((kind) => ofKind(drafts, kind).length));
  return most === 0 && drafts.length > 0
    ? 'These drafts are all open prose, whose doubt the gate does not score. Run a task of sums or facts.'
    : `Calibrating takes ${MIN_DRAFTS_FOR_RATE} drafts of one kind of answer, and this has ${most}. Run more items.`;
}
