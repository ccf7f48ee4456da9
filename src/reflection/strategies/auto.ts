import { repair } from '../remedies/repair.ts';
import { review } from '../remedies/review.ts';
import type { Strategy } from '../strategy.ts';

export const auto: Strategy = {
  id: 'auto',
  label: 'Auto',
  description: 'Repairs a wrong sum by code, and asks the critic only when the model is in doubt.',
  uses: ['rounds', 'threshold', 'budget', 'budgetOf', 'signal'],
  async reflect(session, draft) {
    const { stage: gate, decision } = await session.gate(draft);
    const findings = await session.faultsIn(draft);
    if (decision.cause === 'check') return repair(session, draft, gate, findings[0]);
    if (!decision.fired) return { kind: 'unreflected', reason: gate.text };

    // A critic's word is not evidence, so its revision is offered and never imposed.
    const { revision, ending } = await review(session, draft, gate);
    return revision
      ? { kind: 'offered', reason: `${gate.text} The critic's review led to a revision.` }
      : { kind: 'kept', reason: `${gate.text} ${ending}` };
  },
};
