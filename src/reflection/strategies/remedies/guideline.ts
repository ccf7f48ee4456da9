import type { Session } from '../../session.ts';
import { fidelityOf } from '../../text/fidelity.ts';
import { followsGuideline } from '../../text/verdict.ts';
import { fullText, type Outcome, type Stage } from '../../trace.ts';
import type { Judged } from '../critique.ts';
import { takeOver } from './repair.ts';

interface Judgement extends Judged {
  /** Whether the critic said that the version follows the guideline. */
  passed: boolean;
}

const JUDGE_TOKENS = 64;

const judgePrompt = (guideline: string, question: string, answer: string): string =>
  `Guideline:\n${guideline}\n\nMessage:\n${question}\n\nReply:\n${answer}\n\n` +
  'Does the reply follow the guideline? Say yes or no, then give your reason in one sentence.';

const revisePrompt = (guideline: string, verdict: string): string =>
  `Your answer must follow this guideline:\n${guideline}\n\nAsked whether it does, a reviewer said:\n${verdict}\n\n` +
  'Write your answer again so that it follows the guideline. Give only the new answer.';

/**
 * Has the critic judge a reply against the house guideline, and the generator revise a breach.
 * Null where there is no guideline. Whether to accept the revision is left to the caller.
 */
export async function holdToGuideline(
  session: Session,
  version: Stage,
  parent: Stage,
): Promise<Judgement | null> {
  const guideline = session.house.guideline.trim();
  if (guideline === '') return null;
  const answer = fullText(version);
  const standing = (ending: string, passed = false): Judgement => ({
    revision: null,
    ending,
    passed,
  });

  const judgement = await session.generate({
    stage: 'judge',
    parent,
    model: session.critic,
    messages: [{ role: 'user', content: judgePrompt(guideline, session.question, answer) }],
    template: judgePrompt('', '', ''),
    stopOnLoop: true,
    maxTokens: Math.min(JUDGE_TOKENS, session.settings.maxTokens),
  });
  const follows = followsGuideline(judgement.text);
  if (follows === null) return standing('The critic gave no clear verdict on the guideline.');
  if (follows) return standing('The critic found that the reply follows the guideline.', true);

  const revision = await session.generate({
    stage: 'revise',
    parent: judgement,
    model: session.generator,
    messages: [
      ...session.messages,
      { role: 'assistant', content: answer },
      { role: 'user', content: revisePrompt(guideline, judgement.text.trim()) },
    ],
    template: revisePrompt('', ''),
    stopOnLoop: true,
  });
  const breach = 'The critic found that the reply breaks the guideline';
  const text = revision.text.trim();
  if (text === '' || text === answer.trim())
    return standing(`${breach}, but revising gave nothing new.`);
  if (revision.endReason === 'token-limit' || revision.endReason === 'loop') {
    return standing(`${breach}, but the revision was cut off.`);
  }
  return { revision, ending: `${breach}, and the model revised it.`, passed: false };
}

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
