import type { Session } from '../../session.ts';
import { extendOutcome } from '../../strategy.ts';
import { fidelityOf } from '../../text/fidelity.ts';
import { followsGuideline } from '../../text/verdict.ts';
import { answerOf, fullText, type Outcome, type Stage } from '../../trace.ts';
import type { Review } from '../critique.ts';
import { acceptIfNoWorse } from './repair.ts';

const JUDGE_TOKENS = 64;

const judgePrompt = (guideline: string, question: string, answer: string): string =>
  `Guideline:\n${guideline}\n\nMessage:\n${question}\n\nReply:\n${answer}\n\n` +
  'Does the reply follow the guideline? Say yes or no, then give your reason in one sentence.';

const revisePrompt = (guideline: string, verdict: string): string =>
  `Your answer must follow this guideline:\n${guideline}\n\nAsked whether it does, a reviewer said:\n${verdict}\n\n` +
  'Write your answer again so that it follows the guideline. Give only the new answer.';

/**
 * Has the critic judge the answer against the house guideline, and the model revise it if it fails.
 * The user asked for this judgement, so a revision that keeps the content is accepted.
 */
export async function enforceGuideline(session: Session, outcome: Outcome): Promise<Outcome> {
  const { trace, question, userText } = session;
  const guideline = session.house.guideline.trim();
  if (guideline === '') return outcome;
  const answer = session.answer!;
  const judgement = await session.generate({
    stage: 'judge',
    parent: answer,
    model: session.critic,
    messages: [{ role: 'user', content: judgePrompt(guideline, question, fullText(answer)) }],
    template: judgePrompt('', '', ''),
    stopOnLoop: true,
    maxTokens: Math.min(JUDGE_TOKENS, session.settings.maxTokens),
  });
  const follows = followsGuideline(judgement.text);
  if (follows)
    return extendOutcome(outcome, 'The critic found that the reply follows the guideline.');

  const { revision, reason } =
    follows === null
      ? { revision: null, reason: 'The critic gave no clear verdict on the guideline.' }
      : await revise(session, guideline, judgement);
  const unchanged = extendOutcome(outcome, reason);
  if (revision) {
    // A small model that is told that it was curt may apologise and leave the answer out.
    const context = { question, userText, mustGrow: true };
    const isFaithful = fidelityOf(fullText(answer), fullText(revision), context) === 'kept';
    if (
      isFaithful &&
      (await acceptIfNoWorse(session, { version: revision, parent: revision }, answer))
    ) {
      return { kind: 'revised', reason: unchanged.reason };
    }
  }
  const message = 'The critic did not find that this follows the guideline.';
  trace.findings.push({ stageId: answer.id, check: 'guideline', message, start: 0, end: 0 });
  return revision
    ? { kind: 'offered', offeredId: revision.id, reason: unchanged.reason }
    : unchanged;
}

async function revise(session: Session, guideline: string, judgement: Stage): Promise<Review> {
  const answer = answerOf(session.trace);
  const revision = await session.generate({
    stage: 'revise',
    parent: judgement,
    messages: session.followUp(answer, revisePrompt(guideline, judgement.text.trim())),
    template: revisePrompt('', ''),
    stopOnLoop: true,
  });
  const breach = 'The critic found that the reply breaks the guideline';
  if (['', answer.trim()].includes(revision.text.trim())) {
    return { revision: null, reason: `${breach}, but revising gave nothing new.` };
  }
  if (revision.endReason === 'token-limit' || revision.endReason === 'loop') {
    return { revision: null, reason: `${breach}, but the revision was cut off.` };
  }
  return { revision, reason: `${breach}, and the model revised it.` };
}
