import { review } from './remedies/review.ts';
import type { Strategy } from '../strategy.ts';

export const critique: Strategy = {
  id: 'critique',
  label: 'Critique',
  description: 'The critic reviews every draft, and a revision replaces it.',
  uses: ['rounds'],
  async reflect(session, draft) {
    const { revision, ending } = await review(session, draft, draft, (version) =>
      session.accept(version),
    );
    session.accept(revision ?? draft);
    return {
      kind: revision ? 'revised' : 'kept',
      reason: `Every draft is reviewed in this mode. ${ending}`,
    };
  },
};
