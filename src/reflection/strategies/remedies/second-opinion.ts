// Chooses and tries the remedies for doubt that no check explains.
import type { Session } from '../../session.ts';
import { isSmallModel } from '../../settings.ts';
import type { Candidate, Opinion } from '../../strategy.ts';
import { isComplete, type Outcome, type Stage } from '../../trace.ts';
import { isSameAnswer, review } from '../critique.ts';
import { askCritic, hasStrongerCritic } from '../escalate.ts';
import { holdVote } from '../vote.ts';
import { withFormEdits } from './repair-form.ts';
import { acceptIfNoWorse } from './repair.ts';
import { secondCalculation } from './second-calculation.ts';
import { canThink, thinkAgain } from './think.ts';

type Remedy = (session: Session, candidate: Candidate) => Promise<Opinion>;
/** An outcome with no kind leaves the answer as it is, and offers nothing. */
type SecondOpinion = Partial<Outcome> & { reason: string };

/** Tries the remedies that suit the answer, cheapest first, until one brings evidence. */
export async function secondOpinion(
  session: Session,
  candidate: Candidate,
): Promise<SecondOpinion> {
  const remedies = remediesFor(session);
  const isReviewed = session.kind === 'open' || session.calibration?.reviewHelps !== false;
  if (remedies.length === 0 && session.kind !== 'working' && isReviewed) {
    return offerReview(session, candidate);
  }
  const reasons: string[] = [];
  for (const remedy of remedies) {
    const opinion = await remedy(session, candidate);
    reasons.push(opinion.reason);
    if (opinion.verdict === 'confirmed') return { reason: reasons.join(' ') };
    if (opinion.verdict === 'overruled' && session.thought && isComplete(candidate.version)) {
      reasons.push('That answer came without thinking, so it is only offered.');
    } else if (opinion.verdict === 'overruled') {
      if (await adopt(session, opinion, candidate.version)) {
        return { kind: 'revised', reason: reasons.join(' ') };
      }
      reasons.push('That answer fails a check which this one passes, so it is only offered.');
    }
    if (opinion.version !== candidate.version) {
      return { kind: 'offered', reason: reasons.join(' '), offeredId: opinion.version.id };
    }
    candidate = opinion;
  }
  reasons.push('Nothing settled the doubt, so check this answer yourself.');
  return { reason: reasons.join(' ') };
}

/** Makes a rival the answer, with its evidence, unless it is left with more faults than `current`. */
export async function adopt(session: Session, opinion: Opinion, current: Stage): Promise<boolean> {
  if (!(await acceptIfNoWorse(session, opinion, current))) return false;
  if (opinion.evidence) session.evidence = { kind: opinion.evidence, version: session.answer! };
  return true;
}

function remediesFor(session: Session): Remedy[] {
  const { kind, calibration, generator, messages, trace } = session;
  const critic = kind !== 'open' && hasStrongerCritic(session) ? [askCritic] : [];
  // Thinking cannot bring back a fact that the model never learned.
  if ((session.isProblem || session.isDisputed) && critic.length === 0 && canThink(session))
    return [thinkAgain];
  if (kind !== 'working') {
    const isInsisted = kind !== 'open' && trace.gate!.threshold === 0;
    return critic.length === 0 && isInsisted && calibration?.reviewHelps === false
      ? [askAgain]
      : critic;
  }
  if (calibration?.voteHelps === false) return critic;
  // A vote gained nothing when it was measured on small models. Larger ones are unmeasured.
  if (!isSmallModel(generator.info)) return critic.length > 0 ? critic : [holdVote];
  // The second calculation sees only the question, so it would miss any other context.
  return messages.length === 1 && !session.grounds.passages
    ? [secondCalculation, ...critic]
    : critic;
}

/** Fresh attempts show whether the model holds to its answer. They know no more, so none replaces it. */
async function askAgain(session: Session, candidate: Candidate): Promise<Opinion> {
  const opinion = await holdVote(session, candidate);
  return opinion.verdict === 'overruled' ? { ...opinion, verdict: 'undecided' } : opinion;
}

/** A critique is not evidence, so the revision that follows it is only offered. */
async function offerReview(
  session: Session,
  { version, parent }: Candidate,
): Promise<SecondOpinion> {
  const { revision, reason } = await review(session, version, parent);
  if (!revision) return { reason };
  // The answer has had its form repaired, and the revision has not.
  const offered = await withFormEdits(session, revision);
  if (isSameAnswer(offered, version)) return { reason: 'Revising did not change the answer.' };
  if ((await session.findingsIn(offered)).length > (await session.findingsIn(version)).length) {
    return { reason: 'A revision failed a check that this passes, and was set aside.' };
  }
  return {
    kind: 'offered',
    offeredId: offered.id,
    reason: "The critic's review led to a revision.",
  };
}
