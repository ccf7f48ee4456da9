import { weightsFor, type Calibration } from '../../../reflection/gate/calibration.ts';
import { doubtOf, type AnswerKind } from '../../../reflection/gate/score.ts';
import {
  calibrate,
  fitKind,
  ofKind,
  SCORED_KINDS,
  shortfall,
  type CalibrationRequest,
} from './calibrate.ts';
import type { Draft } from './drafts.ts';
import { foldsOf } from './folds.ts';
import { reliabilityOf, type Reliability } from './reliability.ts';
import {
  aurocGain,
  estimateAuroc,
  rocCurve,
  type Estimate,
  type Marked,
  type RocPoint,
} from './roc.ts';

export interface KindReport {
  kind: AnswerKind;
  drafts: number;
  /** Null on a graded task. */
  wrong: number | null;
  /** Null where the kind was left as it was. */
  calibratedTo: 'probability' | 'rate' | null;
  /** Why it got less than was asked. */
  shortfall: string | null;
  /** The AUROC of the weights that the model has now. */
  current: Estimate | null;
  /** Out of fold. `gain` is over the current weights. */
  fitted: { auroc: Estimate; gain: Estimate; ece: number; brier: number } | null;
}

export interface Assessment {
  calibration: Calibration;
  kinds: KindReport[];
  /** For each draft. Where weights were fitted, it comes from a fit that never saw the draft. */
  scores: number[];
  /** Over every kind but open prose. */
  roc: { curve: RocPoint[]; auroc: Estimate } | null;
  /** Over the kinds that were calibrated to a probability. */
  reliability: Reliability | null;
}

interface Scored extends Draft {
  score: number;
  currentScore: number;
}

const SEED = 0;

/** A calibration, and how well it can be expected to do on new drafts like these. */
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
    const [before, after] = [marked(own, 'currentScore'), marked(own, 'score')];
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

  const among = (isWanted: (kind: AnswerKind) => boolean): Marked[] =>
    marked(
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

function marked(drafts: Scored[], by: 'score' | 'currentScore'): Marked[] {
  return drafts.flatMap(({ wrong, pattern, [by]: score }) =>
    wrong === null ? [] : [{ score, wrong, pattern }],
  );
}

function figuresOfFit(after: Marked[], before: Marked[]): KindReport['fitted'] {
  const { ece, brier } = reliabilityOf(after);
  return { auroc: estimateAuroc(after, SEED)!, gain: aurocGain(after, before, SEED), ece, brier };
}
