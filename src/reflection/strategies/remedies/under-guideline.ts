import { fidelityOf } from '../../content.ts';
import type { Session } from '../../session.ts';
import { fullText, type Outcome } from '../../trace.ts';
import { takeOver } from './fix.ts';
import { holdToGuideline } from './guideline.ts';

/**
 * What becomes of a strategy's outcome under the house guideline. The person asked for the critic's
 * word, so a revision that keeps the content stands. An answer that it did not pass is marked like
 * any other fault.
 */
export async function underGuideline(session: Session, outcome: Outcome): Promise<Outcome> {
  const { trace, question, given } = session;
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
    // Told that it was curt, a small model may apologise and leave the answer out.
    const context = { question, given, mustGrow: true };
    const isFaithful = fidelityOf(fullText(answer), fullText(revision), context) === 'kept';
    if (isFaithful && (await takeOver(session, { version: revision, parent: revision }, answer))) {
      return { kind: 'revised', reason };
    }
  }
  const message = 'The critic did not find that this follows the guideline.';
  trace.findings.push({ stageId: answer.id, check: 'guideline', message, start: 0, end: 0 });
  return revision ? { kind: 'offered', offeredId: revision.id, reason } : stands;
}
