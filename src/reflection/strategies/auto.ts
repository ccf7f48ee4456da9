import { isOfForm } from '../checks/check.ts';
import { EVEN_ODDS } from '../gate/score.ts';
import type { Session } from '../session.ts';
import { isSmallModel } from '../settings.ts';
import type { Candidate, Opinion, Repair, Strategy } from '../strategy.ts';
import { isComplete, type GateDecision, type Outcome } from '../trace.ts';
import { isSameAnswer, review } from './critique.ts';
import { askCritic, hasStrongerCritic } from './escalate.ts';
import { supportedIn } from './remedies/grounding.ts';
import { withFormEdits } from './remedies/repair-form.ts';
import {
  acceptIfNoWorse,
  describeRepair,
  outcomeOfRepair,
  repairFaults,
} from './remedies/repair.ts';
import { secondCalculation } from './remedies/second-calculation.ts';
import { holdVote } from './vote.ts';

type Remedy = (session: Session, candidate: Candidate) => Promise<Opinion>;
/** An outcome with no kind leaves the answer as it is, and offers nothing. */
type SecondOpinion = Partial<Outcome> & { reason: string };

export const auto: Strategy = {
  id: 'auto',
  label: 'Auto',
  description:
    'Repairs what the checks find, and gets a second opinion when the model is in doubt.',
  uses: ['rounds', 'threshold', 'budget', 'budgetOf', 'signal'],

  async reflect(session, draft) {
    const { stage: gate, decision } = await session.recordGate(draft);
    if (!decision.fired) return { kind: 'unreflected', reason: gate.text };

    const repair = await repairFaults(session, { version: draft, parent: gate });
    const failedCheck = decision.cause === 'check';
    const why = failedCheck ? await describeRepair(session, repair) : gate.text;
    const outcome = { ...outcomeOfRepair(repair, draft), reason: why };
    if (failedCheck && !needsSecondOpinion(session, repair, decision)) return outcome;
    // The passages are better evidence than the model's review of itself.
    if (session.trace.sources && decision.threshold > 0 && !hasStrongerCritic(session)) {
      if (failedCheck) return outcome;
      if (supportedIn(session, repair.version).length > 0) {
        return {
          ...outcome,
          reason: `${why} A passage has the answer’s words, so no more was asked.`,
        };
      }
    }
    const { kind, reason, ...offer } = await secondOpinion(session, repair);
    return { ...(kind ? { kind, ...offer } : outcome), reason: `${why} ${reason}` };
  },
};

/** Whether a draft that failed a check needs a second opinion as well as its repair. */
function needsSecondOpinion(session: Session, repair: Repair, gate: GateDecision): boolean {
  const { version, repaired, offered } = repair;
  const { score, threshold } = gate;
  if (threshold === 0) return true;
  // The user already has two versions to choose from, and only evidence is worth a third.
  if (offered && session.kind !== 'working' && !hasStrongerCritic(session)) return false;
  // A repair of form says nothing about the content.
  const onlyForm = repaired.length > 0 && repaired.every(isOfForm);
  if (session.kind !== 'working' || onlyForm) return score > threshold;
  // A miscalculation often comes with a wrong plan, which the same model seldom corrects.
  if (!hasStrongerCritic(session)) return false;
  // A budget of replies has already paid for this reply, but a budget of time has not.
  const isTimed = session.settings.budgetOf === 'time';
  return session.doubtAbout(version) > (isTimed ? Math.max(EVEN_ODDS, threshold) : EVEN_ODDS);
}

/** Tries the remedies that suit the answer, cheapest first, until one brings evidence. */
async function secondOpinion(session: Session, candidate: Candidate): Promise<SecondOpinion> {
  const remedies = remediesFor(session);
  if (remedies.length === 0 && session.kind !== 'working') return offerReview(session, candidate);
  const reasons: string[] = [];
  for (const remedy of remedies) {
    const opinion = await remedy(session, candidate);
    reasons.push(opinion.reason);
    if (opinion.verdict === 'confirmed') return { reason: reasons.join(' ') };
    if (opinion.verdict === 'overruled' && session.thought && isComplete(candidate.version)) {
      reasons.push('That answer came without thinking, so it is only offered.');
    } else if (opinion.verdict === 'overruled') {
      if (await acceptIfNoWorse(session, opinion, candidate.version)) {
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

function remediesFor(session: Session): Remedy[] {
  const { kind, calibration, generator, messages, trace } = session;
  const critic = kind !== 'open' && hasStrongerCritic(session) ? [askCritic] : [];
  if (kind !== 'working' || calibration?.voteHelps === false) return critic;
  // A vote gained nothing when it was measured on small models. Larger ones are unmeasured.
  if (!isSmallModel(generator.info)) return critic.length > 0 ? critic : [holdVote];
  // The second calculation sees only the question, so it would miss any other context.
  return messages.length === 1 && !trace.sources ? [secondCalculation, ...critic] : critic;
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
