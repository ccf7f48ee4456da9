import { isOfForm } from '../checks/check.ts';
import { hasStrongerCritic } from './remedies/escalate.ts';
import { describeFixing, fix, standingAfter } from './remedies/fix.ts';
import { backedIn } from './remedies/reground.ts';
import type { Fixing } from './remedies/remedy.ts';
import { secondOpinion } from './remedies/second-opinion.ts';
import type { Session } from '../session.ts';
import type { Strategy } from '../strategy.ts';
import type { GateDecision } from '../trace.ts';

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

    const fixing = await fix(session, { version: draft, parent: gate });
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
