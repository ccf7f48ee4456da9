import { escalate as consult } from './remedies/escalate.ts';
import type { Strategy } from '../strategy.ts';

export const escalate: Strategy = {
  id: 'escalate',
  label: 'Escalate',
  description: 'The critic model answers afresh. Where it differs, its answer replaces the draft.',
  uses: [],
  async reflect(session, draft) {
    // The same model would only write the same greedy answer again.
    if (session.critic === session.generator) {
      return { kind: 'unreflected', reason: 'There is no second model to ask. Choose a critic.' };
    }
    const { version, ending } = await consult(session, { version: draft, parent: draft });
    session.accept(version);
    return { kind: version === draft ? 'kept' : 'revised', reason: ending };
  },
};
