import { describeFixing, fix } from '../remedies/fix.ts';
import { secondOpinion } from '../remedies/second-opinion.ts';
import type { Session } from '../session.ts';
import type { Strategy } from '../strategy.ts';
import type { OutcomeKind, Stage } from '../trace.ts';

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
    const standing: OutcomeKind = fixing.version === draft ? 'kept' : 'repaired';
    if (decision.cause === 'check' && !isStillInDoubt(session, fixing.version)) {
      return { kind: standing, reason: why };
    }
    const { kind, ending } = await secondOpinion(session, fixing);
    return { kind: kind ?? standing, reason: `${why} ${ending}` };
  },
};

/** A wrong sum is often a sign of a wrong plan, which no repair of the sum can mend. */
function isStillInDoubt(session: Session, version: Stage): boolean {
  return session.kind === 'working' && session.doubtAbout(version) > EVEN_ODDS;
}
