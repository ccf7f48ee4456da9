import type { Session } from '../session.ts';
import type { Outcome } from '../trace.ts';
import { agree, claimOf } from './claim.ts';
import { takeOver } from './fix.ts';
import { holdToGuideline } from './guideline.ts';

/**
 * What becomes of a strategy's outcome under the house guideline. The person asked for the critic's
 * word, so here it counts. An answer that it did not pass is marked like any other fault.
 */
export async function underGuideline(session: Session, outcome: Outcome): Promise<Outcome> {
  const { trace, question, kind } = session;
  const answer = trace.stages.find(({ id }) => id === trace.answerId)!;
  const review = await holdToGuideline(session, answer, answer);
  if (!review) return outcome;
  const { revision, ending, passed } = review;
  const reason = `${outcome.reason} ${ending}`;
  const stands = {
    ...outcome,
    kind: outcome.kind === 'unreflected' ? 'kept' : outcome.kind,
    reason,
  };
  if (passed) return stands;

  if (revision) {
    // Told that it was curt, a small model may apologise and leave the result out.
    const [before, after] = [answer, revision].map((version) => claimOf(version, question, kind));
    const keepsResult = kind !== 'working' || !before || (after && agree(before, after));
    if (keepsResult && (await takeOver(session, { version: revision, parent: revision }, answer))) {
      return { kind: 'revised', reason };
    }
  }
  const message = 'The critic did not find that this follows the guideline.';
  trace.findings.push({ stageId: answer.id, check: 'guideline', message, start: 0, end: 0 });
  return revision ? { kind: 'offered', offeredId: revision.id, reason } : stands;
}
