import { isUnsupported } from '../../checks/unsupported.ts';
import type { Session } from '../../session.ts';
import { isSmall, wantsOverview } from '../../retrieval/retrieve.ts';
import { declines } from '../../retrieval/statements.ts';
import { bearingOn, weighSupport, type Support } from '../../retrieval/support.ts';
import { fullText, isWhole, type Stage } from '../../trace.ts';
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
