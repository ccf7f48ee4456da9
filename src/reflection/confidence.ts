// How far to trust an answer. The budget has no say in this.
import { textOf } from '../engine/model.ts';
import { cautionFor } from './caution.ts';
import { isOfForm } from './checks/check.ts';
import { runExamples } from './checks/examples.ts';
import { parseInstructions } from './checks/instructions/parse.ts';
import { withCopiedDoubt } from './gate/copied-doubt.ts';
import { doubtfulClaimsIn, openingOf, rolesOf } from './gate/roles.ts';
import { chanceWrong, extractFeatures } from './gate/score.ts';
import { declines } from './retrieval/support.ts';
import type { Session } from './session.ts';
import { isRefusal } from './strategies/remedies/refusal.ts';
import { hasFence } from './text/markup.ts';
import { sentencesIn } from './text/sentences.ts';
import {
  fullText,
  isComplete,
  offeredIn,
  type Confidence,
  type Evidence,
  type Stage,
  type StageKind,
} from './trace.ts';

type Estimate = Pick<Confidence, 'level' | 'probability' | 'evidence'>;

const MIN_PROBABILITY = { checked: 0.95, likely: 0.8, unsure: 0.4 };
const UNKNOWN: Estimate = { level: 'unsure', probability: null };
/** The level that evidence gives on a model for which its worth has not been measured. */
const UNMEASURED: Record<Evidence, Confidence['level']> = {
  agreed: 'checked',
  computed: 'likely',
  tested: 'likely',
  cited: 'unsure',
  supported: 'likely',
  thought: 'unsure',
};
const MAX_SHORT_ANSWER_SENTENCES = 2;
const REMEDIES: StageKind[] = ['sample', 'think', 'critique', 'judge', 'step', 'search'];

export async function assessConfidence(session: Session): Promise<Confidence> {
  const { trace, question, system, grounds } = session;
  const answer = session.answer!;
  const text = fullText(answer);
  const isSilent =
    trace.outcome?.kind === 'withheld' ||
    isRefusal(text) ||
    (declines(text) && sentencesIn(text).length === 1);
  const cited = grounds.supportedIn(answer);
  const evidence = await evidenceFor(session, answer);
  const hasClaims =
    evidence !== undefined ||
    ((session.kind !== 'open' || trace.topic === 'calculation') && !isSilent);
  const isCited = evidence === 'cited' || evidence === 'supported';
  const isAllCited = isCited && grounds.passages !== undefined;
  const isOfFacts = hasClaims && (!evidence || (isCited && !isAllCited)) && !session.isProblem;
  const doubtful = (
    isOfFacts ? doubtfulClaimsIn(withCopiedDoubt(trace, answer), question) : []
  ).filter(({ start, end }) => !cited.some((claim) => claim.start < end && claim.end > start));
  let estimate: Estimate;
  if (!hasClaims) estimate = { level: null, probability: null };
  // A citation for one sentence says nothing about another that is still in doubt.
  else if (isCited && doubtful.length > 0) estimate = UNKNOWN;
  else estimate = await estimateFor(session, answer, evidence, doubtful.length > 0);
  const isUnchecked =
    (estimate.level === 'unsure' || estimate.level === 'guess') &&
    trace.gate!.threshold > 0 &&
    !trace.stages.some(({ stage }) => REMEDIES.includes(stage));
  const caution = isSilent || isAllCited ? undefined : cautionFor(session, text);
  // One more line would break a length or a format that was asked for.
  const isFormFixed =
    caution && (parseInstructions(question, system).length > 0 || /^\s*[[{]/.test(text));
  return {
    ...estimate,
    doubtful,
    isUnchecked,
    ...(caution && { caution }),
    ...(isFormFixed && { isFormFixed: true }),
  };
}

async function evidenceFor(session: Session, answer: Stage): Promise<Evidence | undefined> {
  const { evidence, question, runPython, grounds } = session;
  if (evidence?.version === answer) return evidence.kind;
  const faults = await session.findingsIn(answer);
  if (!faults.every(isOfForm)) return undefined;
  const cited = grounds.supportedIn(answer);
  if (cited.length > 0)
    return cited.every(({ isByMeaning }) => isByMeaning) ? 'supported' : 'cited';
  const { passed } = await runExamples({ question, answer: fullText(answer), runPython });
  return passed > 0 ? 'tested' : undefined;
}

async function estimateFor(
  session: Session,
  answer: Stage,
  evidence: Evidence | undefined,
  hasDoubtfulClaim: boolean,
): Promise<Estimate> {
  const faults = (await session.findingsIn(answer)).filter((finding) => !isOfForm(finding));
  if (faults.some(({ check }) => check !== 'cut-off')) return { level: 'guess', probability: null };
  if (evidence) {
    const probability = session.calibration?.evidence?.[evidence] ?? null;
    const level =
      probability === null ? UNMEASURED[evidence] : levelOf(probability, evidence !== 'thought');
    return { level, probability, evidence };
  }
  if (!isLikeCalibration(session, answer)) return UNKNOWN;

  const probability = 1 - chanceWrong(session.doubtAbout(answer));
  const level = levelOf(probability, false);
  const isCalibrated = session.trace.gate!.basis === 'labels';
  // The calibration knows nothing of a later claim, of a rival answer or of a repair.
  const isContested =
    hasDoubtfulClaim || offeredIn(session.trace) || answer.stage !== 'draft' || session.isDisputed;
  if (level === 'likely' && (isContested || !isCalibrated)) return UNKNOWN;
  return { level, probability: isCalibrated ? probability : null };
}

function levelOf(probability: number, isFromOutside: boolean): Confidence['level'] {
  if (isFromOutside && probability >= MIN_PROBABILITY.checked) return 'checked';
  if (probability >= MIN_PROBABILITY.likely) return 'likely';
  return probability >= MIN_PROBABILITY.unsure ? 'unsure' : 'guess';
}

/** The gate was fitted on the model's direct answers, and its score says little about other text. */
function isLikeCalibration(session: Session, answer: Stage): boolean {
  const { generator, question, trace, kind } = session;
  const tokens = withCopiedDoubt(trace, answer);
  const text = textOf(tokens);
  const hasThought = trace.stages.some(({ stage }) => stage === 'think');
  if (answer.model !== generator.info || !isComplete(answer) || hasThought || hasFence(text))
    return false;
  if (session.grounds.passages || extractFeatures(tokens, question).kind !== kind) return false;
  if (kind === 'working' || kind === 'reasoning') return session.isProblem;
  if (kind === 'open' || session.isProblem) return false;
  // An explanation that opens with no name or number is doubtful only in its wording.
  const namesSomething = rolesOf(openingOf(tokens, question), question).some(
    (role) => role !== 'wording',
  );
  return namesSomething || sentencesIn(text).length <= MAX_SHORT_ANSWER_SENTENCES;
}
