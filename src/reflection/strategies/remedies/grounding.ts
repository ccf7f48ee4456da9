import { isUnsupported } from '../../checks/unsupported.ts';
import { wantsOverview } from '../../gate/kind.ts';
import { EVEN_ODDS } from '../../gate/score.ts';
import { declines, relevanceTo, type Support } from '../../retrieval/support.ts';
import type { Session } from '../../session.ts';
import { isSmallModel } from '../../settings.ts';
import { extendOutcome, type Candidate, type Repair } from '../../strategy.ts';
import { fullText, isComplete, versionsOf, type Outcome, type Stage } from '../../trace.ts';

const MAX_NAMED = 3;
const FEEDBACK = 'An earlier answer went beyond the text.';
const RETRY = 'Use only what the text says. If it does not give the answer, say so.';
const QUOTING = { insert: 'The text says: "', until: '"' };
/** The share of the question's terms that a revision's evidence must hold. */
const MIN_RELEVANCE = 0.5;

/** Each reply gets only one revision, because a second would read the same passages. */
const alreadyRevised = new WeakSet<Session>();

/**
 * Whether the first claim is supported, by sentences that have to do with the question. Any sentence
 * that is copied from a passage is supported.
 */
export function answersFromPassages(question: string, claims: Support[]): boolean {
  return claims[0]?.verdict === 'supported' && isRelevant(question, claims);
}

function isRelevant(question: string, claims: Support[]): boolean {
  const evidence = claims
    .filter(({ verdict }) => verdict === 'supported')
    .flatMap(({ closest, text, isByMeaning }) => [
      ...closest.map(({ passage, start, end }) => ({
        ...passage,
        text: passage.text.slice(start, end),
      })),
      // A judge has vouched for the claim's own words, which often repeat the question.
      ...(isByMeaning ? [{ file: '', text }] : []),
    ]);
  return relevanceTo(question, evidence) >= MIN_RELEVANCE;
}

/** Tells the model what its sources do not support, and has it answer again. */
export async function repairGrounding(
  session: Session,
  { version, parent }: Candidate,
): Promise<Repair> {
  const faults = (await session.findingsIn(version)).filter(isUnsupported);
  if (faults.length === 0 || alreadyRevised.has(session)) return { version, parent, repaired: [] };
  alreadyRevised.add(session);

  const { question } = session;
  const model = session.writerOf(version);
  const named = [...new Set(faults.map(({ message }) => message))].slice(0, MAX_NAMED).join(' ');
  // A small model repeats a draft that it can see, and cannot act on advice. It can quote.
  const advice = session.corrections.length > 0 ? named : `${FEEDBACK} ${named} ${RETRY}`;
  const messages = session.withNote(`${advice}\n\n${question}`);
  const quotes =
    isSmallModel(model.info) &&
    session.kind === 'fact' &&
    !wantsOverview(question) &&
    session.corrections.length === 0 &&
    session.grounds.supportedIn(version).length === 0;
  const revision = await session.generate({
    stage: 'revise',
    parent,
    model,
    messages,
    template: FEEDBACK + RETRY,
    stopOnLoop: true,
    ...(quotes && QUOTING),
  });
  const { stage: checked, findings } = await session.check(revision);
  if (!(await isBetterSupported(session, revision, version))) {
    return { version, parent: checked, repaired: [] };
  }
  session.accept(revision);
  const repaired = faults.filter(
    ({ message }) => !findings.some((left) => left.message === message),
  );
  return { version: revision, parent: checked, repaired };
}

/**
 * Fewer faults are not enough, as an apology has none. The rival must cite a passage, or decline to
 * answer.
 */
async function isBetterSupported(session: Session, rival: Stage, current: Stage): Promise<boolean> {
  const [theirs, ours] = [await session.findingsIn(rival), await session.findingsIn(current)];
  const isCleaner =
    theirs.filter(isUnsupported).length < ours.filter(isUnsupported).length &&
    theirs.length < ours.length;
  if (!isComplete(rival) || !isCleaner) return false;
  const { question, grounds } = session;
  if (declines(fullText(rival))) return grounds.supportedIn(current).length === 0;
  // An answer that follows the user's correction has no passage to cite.
  if (session.corrections.length > 0) return grounds.claimsOf(rival).length > 0;
  const supported = grounds.supportedIn(rival);
  if (supported.length === 0) return false;
  return session.kind === 'open' || wantsOverview(question) || isRelevant(question, supported);
}

/** Checks a strategy's answer against its passages, and revises it if they do not support it. */
export async function enforceSources(session: Session, outcome: Outcome): Promise<Outcome> {
  const { trace } = session;
  // A look-up has already held its answer to the shelf.
  if (!session.grounds.passages || trace.sources!.given !== undefined) return outcome;
  const [draft, answer] = [versionsOf(trace)[0], session.answer!];
  const count = async (version: Stage): Promise<number> =>
    (await session.findingsIn(version)).filter(isUnsupported).length;
  const withReason = (reason: string): string => `${outcome.reason} ${reason}`;

  if (outcome.kind === 'revised' && (await count(answer)) > (await count(draft))) {
    session.accept(draft);
    const reason = withReason('The sources support less of the revision, so it is only offered.');
    return { kind: 'offered', offeredId: answer.id, reason };
  }
  const stages = trace.stages.length;
  const { version } = await repairGrounding(session, { version: answer, parent: answer });
  if (version !== answer) {
    const reason = withReason(
      'The answer went beyond the sources, and a better supported one stands.',
    );
    return { kind: 'revised', reason };
  }
  if (trace.stages.length === stages) return outcome;
  return extendOutcome(outcome, 'Asked again, the model kept no closer to the sources.');
}

/** Whether no passage supports a checked version, and the model was in doubt about it. */
export function isUnfounded(session: Session, version: Stage): boolean {
  return (
    session.grounds.supportedIn(version).length === 0 &&
    session.trace.findings.some((each) => each.stageId === version.id && isUnsupported(each)) &&
    session.doubtAbout(version) > EVEN_ODDS
  );
}

/** Records which passage supports each sentence, and whether the answer is a guess. */
export function citeSources(session: Session): void {
  const { trace, answer } = session;
  if (!trace.sources || !answer) return;
  session.grounds.cite();
  trace.sources.unfounded = isUnfounded(session, answer);
}
