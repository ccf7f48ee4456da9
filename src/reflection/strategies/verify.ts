import { describeFixing, finish, repairFaults, standingAfter } from './remedies/repair.ts';
import type { Strategy } from '../strategy.ts';

export const verify: Strategy = {
  id: 'verify',
  label: 'Verify',
  description: 'Code checks the draft, and each fault that it names is repaired.',
  uses: [],
  async reflect(session, draft) {
    const { stage: parent } = await session.check(draft);
    const finished = await finish(session, { version: draft, parent });
    const fixing = await repairFaults(session, finished);
    fixing.fixed.unshift(...finished.fixed);
    const reason = await describeFixing(session, fixing);
    if (!reason) return { kind: 'unreflected', reason: 'The checks by code found no fault.' };
    return { ...standingAfter(fixing, draft), reason };
  },
};
