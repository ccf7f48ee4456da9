import { weightsFor, type Calibration } from '../../../reflection/gate/calibration.ts';
import type { AnswerKind } from '../../../reflection/gate/kind.ts';
import { doubtOf } from '../../../reflection/gate/score.ts';
import { plural } from '../../../reflection/text/words.ts';
import {
  calibrate,
  fitKind,
  ofKind,
  SCORED_KINDS,
  shortfall,
  type CalibrationRequest,
  type Draft,
} from './calibrate.ts';
import {
  aurocGain,
  estimateAuroc,
  reliabilityOf,
  rocCurve,
  type Estimate,
  type LabelledScore,
  type Reliability,
  type RocPoint,
} from './curves.ts';
import { foldsOf } from './regression.ts';

export interface KindReport {
  kind: AnswerKind;
  drafts: number;
  /** Null on a graded task. */
  wrong: number | null;
  /** Null if this kind was not calibrated. */
  calibratedTo: 'probability' | 'rate' | null;
  /** Why this kind had too few drafts for the requested calibration. */
  shortfall: string | null;
  /** The AUROC of the weights that the model has now. */
  current: Estimate | null;
  /** Out-of-fold figures. `gain` is the AUROC gained over the current weights. */
  fitted: { auroc: Estimate; gain: Estimate; ece: number; brier: number } | null;
}

export interface Assessment {
  calibration: Calibration;
  kinds: KindReport[];
  /** The gate score of each draft. It is out of fold where weights were fitted. */
  scores: number[];
  /** The ROC covers every kind but open prose. */
  roc: { curve: RocPoint[]; auroc: Estimate } | null;
  /** The reliability covers the kinds that were calibrated to a probability. */
  reliability: Reliability | null;
}

interface Scored extends Draft {
  score: number;
  currentScore: number;
}

const SEED = 0;

/** Fits a calibration, and estimates how well it will do on new drafts like these. */
export function assess(drafts: readonly Draft[], request: CalibrationRequest): Assessment {
  const calibration = calibrate(drafts, request);
  const scored = drafts.map((draft): Scored => {
    const score = doubtOf(draft.reading, weightsFor(draft.reading.kind, request.prior));
    return { ...draft, score, currentScore: score };
  });
  const isFitted = (kind: AnswerKind): boolean => calibration.kinds[kind]?.labelled ?? false;

  const kinds = SCORED_KINDS.flatMap((kind): KindReport[] => {
    const own = ofKind(scored, kind);
    if (own.length === 0) return [];
    if (isFitted(kind)) scoreOutOfFold(own, kind, request);
    const [before, after] = [labelledScores(own, 'currentScore'), labelledScores(own, 'score')];
    return [
      {
        kind,
        drafts: own.length,
        wrong: before.length > 0 ? before.filter(({ wrong }) => wrong).length : null,
        calibratedTo: isFitted(kind) ? 'probability' : calibration.kinds[kind] ? 'rate' : null,
        shortfall: shortfall(own, request.labels),
        current: estimateAuroc(before, SEED),
        fitted: isFitted(kind) ? figuresOfFit(after, before) : null,
      },
    ];
  });

  const among = (isWanted: (kind: AnswerKind) => boolean): LabelledScore[] =>
    labelledScores(
      scored.filter(({ reading }) => isWanted(reading.kind)),
      'score',
    );
  const [ranked, fitted] = [among((kind) => kind !== 'open'), among(isFitted)];
  const auroc = estimateAuroc(ranked, SEED);
  return {
    calibration,
    kinds,
    scores: scored.map(({ score }) => score),
    roc: auroc && { curve: rocCurve(ranked), auroc },
    reliability: fitted.length > 0 ? reliabilityOf(fitted) : null,
  };
}

function scoreOutOfFold(drafts: Scored[], kind: AnswerKind, request: CalibrationRequest): void {
  for (const fold of foldsOf(drafts, SEED)) {
    const heldOut = new Set(fold);
    const others = drafts.filter((_, at) => !heldOut.has(at));
    const weights = fitKind(others, kind, request);
    for (const at of fold) drafts[at].score = doubtOf(drafts[at].reading, weights);
  }
}

function labelledScores(drafts: Scored[], by: 'score' | 'currentScore'): LabelledScore[] {
  return drafts.flatMap(({ wrong, pattern, [by]: score }) =>
    wrong === null ? [] : [{ score, wrong, pattern }],
  );
}

function figuresOfFit(after: LabelledScore[], before: LabelledScore[]): KindReport['fitted'] {
  const { ece, brier } = reliabilityOf(after);
  return { auroc: estimateAuroc(after, SEED)!, gain: aurocGain(after, before, SEED), ece, brier };
}

const KIND_NAMES: Record<AnswerKind, string> = {
  working: 'Calculations',
  reasoning: 'Reasoning',
  fact: 'Facts',
  open: 'Open prose',
};

/** Formats an estimate as "0.81 (0.74 to 0.88)". */
export function estimateText({ value, interval: { low, high } }: Estimate): string {
  const [middle, least, most] = [value, low, high].map((figure) =>
    figure
      .toFixed(2)
      .replace(/^-(?=0\.00)/, '')
      .replace('-', '−'),
  );
  return `${middle} (${least} to ${most})`;
}

export function kindHeading({ kind, drafts, wrong }: KindReport): string {
  const count = plural(drafts, 'draft');
  const wrongs = wrong === null ? '' : `, ${wrong.toLocaleString('en-US')} wrong`;
  return `${KIND_NAMES[kind]}: ${count}${wrongs}`;
}

/** What was done for one kind of answer, and whether it helped. */
export function kindSentences({ shortfall, calibratedTo, current, fitted }: KindReport): string[] {
  const done = shortfall ?? `Calibrated to a ${calibratedTo}.`;
  if (!current) return [done];
  if (!fitted) return [done, `The current weights have an AUROC of ${estimateText(current)}.`];
  return [
    done,
    `The fitted weights have an AUROC of ${estimateText(fitted.auroc)}, and the current ones ${estimateText(current)}.`,
    `${verdictOn(fitted.gain)}: the difference is ${estimateText(fitted.gain)}.`,
  ];
}

function verdictOn({ interval }: Estimate): string {
  if (interval.low > 0) return 'Fitting helped';
  if (interval.high < 0) return 'Fitting ranks drafts worse';
  return 'Fitting made no clear change to the ranking';
}
