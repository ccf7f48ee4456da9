import { Session } from '../session.ts';
import type { Candidate, Repair, Strategy } from '../strategy.ts';
import { trimEmptyTokens } from '../text/tokens.ts';
import { fullTokens } from '../trace.ts';
import { describeRepair, outcomeOfRepair, repairFaults, retry } from './remedies/repair.ts';

export const verify: Strategy = {
  id: 'verify',
  label: 'Verify',
  description: 'Code checks the draft, and each fault that it names is repaired.',
  uses: [],

  async reflect(session, draft) {
    const { stage: parent } = await session.check(draft);
    const continued = await continueIfCutOff(session, { version: draft, parent });
    const repair = await repairFaults(session, continued);
    repair.repaired.unshift(...continued.repaired);
    const reason = await describeRepair(session, repair);
    if (!reason) return { kind: 'unreflected', reason: 'The checks by code found no fault.' };
    return { ...outcomeOfRepair(repair, draft), reason };
  },
};

/** Lets an answer that reached the token limit continue, once. */
async function continueIfCutOff(session: Session, candidate: Candidate): Promise<Repair> {
  const { version } = candidate;
  const fault = (await session.findingsIn(version)).find(({ check }) => check === 'cut-off');
  const mayContinue = version.endReason === 'token-limit' && !session.isLimitFixed;
  if (!fault || !mayContinue) return { ...candidate, repaired: [] };
  return retry(session, candidate, fault, { lead: trimEmptyTokens(fullTokens(version)) });
}
