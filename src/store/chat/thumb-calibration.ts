// Refits the gate on the drafts that the user has rated. Nothing is stored: the thumbs are the record.
import { mean } from 'simple-statistics';
import type { ModelInfo } from '../../engine/model.ts';
import {
  calibrate,
  ofKind,
  SCORED_KINDS,
  shortfall,
  type Draft,
} from '../../lab/experiments/calibration/calibrate.ts';
import {
  mergeCalibrations,
  weightsFor,
  type Calibration,
} from '../../reflection/gate/calibration.ts';
import { extractFeatures, logOddsOf } from '../../reflection/gate/score.ts';
import { fullTokens } from '../../reflection/trace.ts';
import { db, type Rating } from '../database.ts';
import { loadTrace } from '../traces.ts';

type RatedDraft = Omit<Draft, 'wrong'> & { model: ModelInfo };

const MAX_RATINGS = 300;
/** Someone who rates fewer replies picks which, so their thumbs do not tell how often one is wrong. */
const MIN_RATED_SHARE = 0.5;

/** A finished trace never changes, so each is read once. */
const known = new Map<string, Promise<RatedDraft | null>>();

/** The calibration, with each kind of answer that has enough thumbs fitted to them. */
export async function refitOnThumbs(
  { id, precision }: ModelInfo,
  prior: Calibration | null,
): Promise<Calibration | null> {
  const ratings = (await db.ratings.toArray())
    .sort((a, b) => b.ratedAt - a.ratedAt)
    .slice(0, MAX_RATINGS);
  const read = await Promise.all(ratings.map(draftOf));
  const drafts = read.flatMap((draft, at) =>
    draft?.model.id === id && draft.model.precision === precision
      ? { ...draft, wrong: ratings[at].thumb === 'down' }
      : [],
  );
  const enough = SCORED_KINDS.map((kind) => ofKind(drafts, kind)).filter(
    (own) => !shortfall(own, true),
  );
  if (enough.length === 0) return prior;

  const source = prior ? `${prior.source}, and your thumbs` : 'Your thumbs';
  const fitted = calibrate(enough.flat(), { model: id, precision, source, labels: true, prior });
  const replies = (await db.messages.count()) / 2;
  const isRepresentative = (await db.ratings.count()) >= MIN_RATED_SHARE * replies;
  for (const own of isRepresentative ? [] : enough) {
    const { kind } = own[0].reading;
    const [before, { weights }] = [weightsFor(kind, prior), fitted.kinds[kind]!];
    // A biased choice of drafts moves only the intercept of a logistic fit, so that is put back.
    weights.bias += mean(
      own.map(({ reading }) => logOddsOf(reading, before) - logOddsOf(reading, weights)),
    );
    const unmeasured = { labelled: false, drafts: 0, scores: [], faulty: 0 };
    fitted.kinds[kind] = { ...(prior?.kinds[kind] ?? unmeasured), weights };
  }
  return mergeCalibrations(fitted, prior);
}

function draftOf({ traceId, stageId }: Rating): Promise<RatedDraft | null> {
  const key = `${traceId} ${stageId}`;
  if (!known.has(key)) known.set(key, readDraft(traceId, stageId));
  return known.get(key)!;
}

/** Null for a revision and for an answer that followed thinking, which the gate does not score. */
async function readDraft(traceId: string, stageId: string): Promise<RatedDraft | null> {
  const trace = await loadTrace(traceId);
  const question = trace?.messages?.at(-1)?.content;
  const draft = trace?.stages[0];
  if (!trace?.gate || question === undefined || draft?.id !== stageId || draft.stage !== 'draft')
    return null;
  const reading = extractFeatures(fullTokens(draft), question);
  return {
    reading,
    faulty: trace.gate.cause === 'check',
    model: draft.model!,
  };
}
