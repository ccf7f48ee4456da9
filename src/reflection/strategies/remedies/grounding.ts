import { isUnsupported } from '../../checks/unsupported.ts';
import { wantsOverview } from '../../gate/kind.ts';
import { EVEN_ODDS } from '../../gate/score.ts';
import { assessSupport, declines, relevanceTo, type Support } from '../../retrieval/support.ts';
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

/** The sentences of a version that the passages support. */
export function supportedIn({ question, userText, trace }: Session, version: Stage): Support[] {
  const evidence = { question, userText, passages: trace.sources!.passages };
  return assessSupport(fullText(version), evidence).filter(({ isSupported }) => isSupported);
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
  const messages = session.withNote(`${FEEDBACK} ${named} ${RETRY}\n\n${question}`);
  const quotes =
    isSmallModel(model.info) &&
    session.kind === 'fact' &&
    !wantsOverview(question) &&
    supportedIn(session, version).length === 0;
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
  if (declines(fullText(rival)) && supportedIn(session, current).length === 0) return true;

  const { question, trace } = session;
  const evidence = supportedIn(session, rival)
    .flatMap(({ closest }) => closest)
    .map(({ passage, quote }) => {
      const { text, ...place } = trace.sources!.passages[passage];
      return { ...place, text: text.slice(quote.start, quote.end) };
    });
  if (evidence.length === 0) return false;
  // Any sentence copied from a passage is supported, so it must also be relevant to the question.
  return (
    session.kind === 'open' ||
    wantsOverview(question) ||
    relevanceTo(question, evidence) >= MIN_RELEVANCE
  );
}

/** Checks a strategy's answer against its passages, and revises it if they do not support it. */
export async function enforceSources(session: Session, outcome: Outcome): Promise<Outcome> {
  const { trace } = session;
  if (!trace.sources) return outcome;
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

/** Records which passage supports each sentence, and whether the answer is a guess. */
export function citeSources(session: Session): void {
  const { trace } = session;
  const answer = session.answer;
  if (!trace.sources || !answer) return;
  const citations = versionsOf(trace).flatMap((version) =>
    supportedIn(session, version).flatMap(({ closest }) =>
      closest.map((citation) => ({ ...citation, stageId: version.id })),
    ),
  );
  const isOwn = ({ stageId }: { stageId: string }): boolean => stageId === answer.id;
  const unfounded =
    !citations.some(isOwn) &&
    trace.findings.filter(isOwn).some(isUnsupported) &&
    session.doubtAbout(answer) > EVEN_ODDS;
  trace.sources = { ...trace.sources, citations, unfounded };
}
