import { vote as hold } from './remedies/vote.ts';
import type { Strategy } from '../strategy.ts';

export const vote: Strategy = {
  id: 'vote',
  label: 'Vote',
  description: 'Fresh attempts that cannot see the draft vote on it. It stays unless outvoted.',
  uses: ['samples'],
  async reflect(session, draft) {
    const { version, ending } = await hold(session, { version: draft, parent: draft });
    session.accept(version);
    return {
      kind: version === draft ? 'kept' : 'revised',
      reason: `The draft was put to a vote. ${ending}`,
    };
  },
};
