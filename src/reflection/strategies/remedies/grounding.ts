import { isUnsupported } from '../../checks/unsupported.ts';
import { isSmall, wantsOverview } from '../../retrieval/retrieve.ts';
import { bearingOn, declines, weighSupport, type Support } from '../../retrieval/support.ts';
import type { Session } from '../../session.ts';
import { fullText, isWhole, versionsOf, type Outcome, type Stage } from '../../trace.ts';
import type { Fixing, Standing } from './remedy.ts';

const MOST_NAMED = 3;
const FEEDBACK = 'An earlier answer went beyond the text.';
const RETRY = 'Use only what the text says. If it does not give the answer, say so.';
const QUOTING = { insert: 'The text says: "', until: '"' };
/** How much of the question a revision's evidence must hold. */
const LEAST_BEARING = 0.5;

/** Each reply gets one such revision: a second would read the same passages. */
const regrounded = new WeakSet<Session>();

/** The sentences of a version that its passages back. */
export function backedIn({ question, given, trace }: Session, version: Stage): Support[] {
  const grounds = { question, given, passages: trace.sources!.passages };
  return weighSupport(fullText(version), grounds).filter(({ isBacked }) => isBacked);
}

/** Tells the model what its sources do not support, and has it answer again. */
export async function reground(session: Session, { version, parent }: Standing): Promise<Fixing> {
  const faults = (await session.faultsIn(version)).filter(isUnsupported);
  if (faults.length === 0 || regrounded.has(session)) return { version, parent, fixed: [] };
  regrounded.add(session);

  const { question, messages } = session;
  const model = session.writerOf(version);
  const named = [...new Set(faults.map(({ message }) => message))].slice(0, MOST_NAMED).join(' ');
  // A small model repeats a draft that it can see, and cannot act on advice. It can quote.
  const content = `${messages.at(-1)!.content}\n\n${FEEDBACK} ${named} ${RETRY}\n\n${question}`;
  const quotes =
    isSmall(model) &&
    session.kind === 'fact' &&
    !wantsOverview(question) &&
    backedIn(session, version).length === 0;
  const revision = await session.generate({
    stage: 'revise',
    parent,
    model,
    messages: [...messages.slice(0, -1), { role: 'user', content }],
    template: FEEDBACK + RETRY,
    stopOnLoop: true,
    ...(quotes && QUOTING),
  });
  const { stage: checked, findings } = await session.check(revision);
  if (!(await isBetterSupported(session, revision, version))) {
    return { version, parent: checked, fixed: [] };
  }
  session.accept(revision);
  const fixed = faults.filter(({ message }) => !findings.some((left) => left.message === message));
  return { version: revision, parent: checked, fixed };
}

/** Fewer faults are not enough, as an apology has none: it must rest on a passage, or own up. */
async function isBetterSupported(session: Session, rival: Stage, held: Stage): Promise<boolean> {
  const [theirs, ours] = [await session.faultsIn(rival), await session.faultsIn(held)];
  const isCleaner =
    theirs.filter(isUnsupported).length < ours.filter(isUnsupported).length &&
    theirs.length < ours.length;
  if (!isWhole(rival) || !isCleaner) return false;
  if (declines(fullText(rival)) && backedIn(session, held).length === 0) return true;

  const { question, trace } = session;
  const evidence = backedIn(session, rival)
    .flatMap(({ closest }) => closest)
    .map(({ passage, quote }) => {
      const { text, ...place } = trace.sources!.passages[passage];
      return { ...place, text: text.slice(quote.start, quote.end) };
    });
  if (evidence.length === 0) return false;
  // Any sentence copied from a passage is backed, so it must also bear on the question.
  return (
    session.kind === 'open' ||
    wantsOverview(question) ||
    bearingOn(question, evidence) >= LEAST_BEARING
  );
}

/** In bits: the gate gives such an answer no better than even odds. */
const HIGH_DOUBT = 1;

/** Holds the answer of any strategy that reflects to the passages that it was given. */
export async function underSources(session: Session, outcome: Outcome): Promise<Outcome> {
  const { trace } = session;
  if (!trace.sources) return outcome;
  const [draft, answer] = [versionsOf(trace)[0], answerIn(session)!];
  const count = async (version: Stage): Promise<number> =>
    (await session.faultsIn(version)).filter(isUnsupported).length;
  const adding = (ending: string): string => `${outcome.reason} ${ending}`;

  if (outcome.kind === 'revised' && (await count(answer)) > (await count(draft))) {
    session.accept(draft);
    const reason = adding('The sources support less of the revision, so it is only offered.');
    return { kind: 'offered', offeredId: answer.id, reason };
  }
  const stages = trace.stages.length;
  const { version } = await reground(session, { version: answer, parent: answer });
  if (version !== answer) {
    const reason = adding('The answer went beyond the sources, and a better supported one stands.');
    return { kind: 'revised', reason };
  }
  if (trace.stages.length === stages) return outcome;
  const kind = outcome.kind === 'unreflected' ? 'kept' : outcome.kind;
  return {
    ...outcome,
    kind,
    reason: adding('Asked again, the model kept no closer to the sources.'),
  };
}

/** Puts on record which passage backs each sentence, and whether the answer is a guess. */
export function citeSources(session: Session): void {
  const { trace } = session;
  const answer = answerIn(session);
  if (!trace.sources || !answer) return;
  const citations = versionsOf(trace).flatMap((version) =>
    backedIn(session, version).flatMap(({ closest }) =>
      closest.map((citation) => ({ ...citation, stageId: version.id })),
    ),
  );
  const isOwn = ({ stageId }: { stageId: string }): boolean => stageId === answer.id;
  const unfounded =
    !citations.some(isOwn) &&
    trace.findings.filter(isOwn).some(isUnsupported) &&
    session.doubtAbout(answer) > HIGH_DOUBT;
  trace.sources = { ...trace.sources, citations, unfounded };
}

function answerIn({ trace }: Session): Stage | undefined {
  return trace.stages.find(({ id }) => id === trace.answerId);
}
