import { isOfForm } from '../checks/check.ts';
import type { Session } from '../session.ts';
import type { Strategy } from '../strategy.ts';
import { isWhole, type GateDecision } from '../trace.ts';
import { askCritic, hasStrongerCritic } from './escalate.ts';
import { describeFixing, repairFaults, standingAfter, takeOver } from './remedies/repair.ts';
import { editedByCode } from './remedies/repair-form.ts';
import { backedIn } from './remedies/grounding.ts';
import type { Fixing, Opinion, Standing } from './remedies/remedy.ts';
import { isSameAnswer, review } from './critique.ts';
import { secondSum } from './remedies/second-calculation.ts';
import { holdVote } from './vote.ts';

// Below this, a vote was measured and gained nothing. Above it, neither remedy has been measured.
const SMALL_MODEL = 1e9;

type Remedy = (session: Session, standing: Standing) => Promise<Opinion>;

interface Result {
  /** Null where the answer stands and nothing is offered beside it. */
  kind: 'revised' | 'offered' | null;
  offeredId?: string;
  ending: string;
}

/** Tries the remedies that suit the answer, cheapest first, until one brings evidence. */
async function secondOpinion(session: Session, standing: Standing): Promise<Result> {
  const remedies = remediesFor(session);
  if (remedies.length === 0 && session.kind !== 'working') return offerReview(session, standing);

  const endings: string[] = [];
  const result = (kind: Result['kind']): Result => ({ kind, ending: endings.join(' ') });
  for (const remedy of remedies) {
    const opinion = await remedy(session, standing);
    endings.push(opinion.ending);
    if (opinion.verdict === 'confirmed') return result(null);
    if (opinion.verdict === 'overruled' && session.thought && isWhole(standing.version)) {
      endings.push('That answer came without thinking, so it is only offered.');
    } else if (opinion.verdict === 'overruled') {
      if (await takeOver(session, opinion, standing.version)) return result('revised');
      endings.push('That answer fails a check which this one passes, so it is only offered.');
    }
    if (opinion.version !== standing.version)
      return { ...result('offered'), offeredId: opinion.version.id };
    standing = opinion;
  }
  endings.push('Nothing settled the doubt, so check this answer yourself.');
  return result(null);
}

/** A critic's word is not evidence, so its revision is offered and never imposed. */
async function offerReview(session: Session, { version, parent }: Standing): Promise<Result> {
  const { revision, ending } = await review(session, version, parent);
  if (!revision) return { kind: null, ending };
  // The revision was written without the mending that the answer has had.
  const offered = await editedByCode(session, revision);
  if (isSameAnswer(offered, version)) {
    return { kind: null, ending: 'Revising did not change the answer.' };
  }
  if ((await session.faultsIn(offered)).length > (await session.faultsIn(version)).length) {
    return { kind: null, ending: 'A revision failed a check that this passes, and was set aside.' };
  }
  const reason = "The critic's review led to a revision.";
  return { kind: 'offered', offeredId: offered.id, ending: reason };
}

function remediesFor(session: Session): Remedy[] {
  const { kind, calibration, generator } = session;
  const critic = kind !== 'open' && hasStrongerCritic(session) ? [askCritic] : [];
  if (kind !== 'working' || calibration?.voteHelps === false) return critic;
  if (generator.info.parameters >= SMALL_MODEL) return critic.length > 0 ? critic : [holdVote];
  // The sum is asked for out of context, so it would miss earlier turns, a system prompt and sources.
  return session.messages.length === 1 && !session.trace.sources ? [secondSum, ...critic] : critic;
}

const EVEN_ODDS = 1;

export const auto: Strategy = {
  id: 'auto',
  label: 'Auto',
  description:
    'Repairs what the checks find, and gets a second opinion when the model is in doubt.',
  uses: ['rounds', 'threshold', 'budget', 'budgetOf', 'signal'],
  async reflect(session, draft) {
    const { stage: gate, decision } = await session.gate(draft);
    if (!decision.fired) return { kind: 'unreflected', reason: gate.text };

    const fixing = await repairFaults(session, { version: draft, parent: gate });
    const why = decision.cause === 'check' ? await describeFixing(session, fixing) : gate.text;
    const standing = standingAfter(fixing, draft);
    if (decision.cause === 'check' && !goesDeeper(session, fixing, decision)) {
      return { ...standing, reason: why };
    }
    // The passages are better evidence than the model's review of itself.
    if (session.trace.sources && decision.threshold > 0 && !hasStrongerCritic(session)) {
      if (decision.cause === 'check') return { ...standing, reason: why };
      if (backedIn(session, fixing.version).length > 0)
        return {
          ...standing,
          reason: `${why} A passage has the answer’s words, so no more was asked.`,
        };
    }
    const { kind, ending, ...offer } = await secondOpinion(session, fixing);
    return { ...(kind ? { kind, ...offer } : standing), reason: `${why} ${ending}` };
  },
};

/** Whether a draft that failed a check needs a second opinion as well as its repair. */
function goesDeeper(
  session: Session,
  { version, fixed, offered }: Fixing,
  gate: GateDecision,
): boolean {
  const { score, threshold } = gate;
  if (threshold === 0) return true;
  // The person has two versions to weigh already, and only evidence is worth a third.
  if (offered && session.kind !== 'working' && !hasStrongerCritic(session)) return false;
  // Mending the form says nothing about the substance.
  if (session.kind !== 'working' || (fixed.length > 0 && fixed.every(isOfForm)))
    return score > threshold;
  // A wrong sum is often a sign of a wrong plan, which the model's own second attempt seldom mends.
  if (!hasStrongerCritic(session)) return false;
  // A share of replies has paid for this reply already; a limit on time has not.
  const least = session.settings.budgetOf === 'time' ? Math.max(EVEN_ODDS, threshold) : EVEN_ODDS;
  return session.doubtAbout(version) > least;
}
