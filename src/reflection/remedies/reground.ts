import { isUnsupported } from '../checks/unsupported.ts';
import type { Session } from '../session.ts';
import { wantsOverview } from '../sources/retrieve.ts';
import { declines } from '../sources/statements.ts';
import { closestTo, weighSupport, type Support } from '../sources/support.ts';
import { fullText, isWhole, type Stage } from '../trace.ts';
import type { Fixing, Standing } from './remedy.ts';

const MOST_NAMED = 3;
/** Against the sentence of the passages that shares most with the question. */
const LEAST_BEARING = 0.5;

const feedback = (faults: string, closest: string, question: string): string =>
  [
    `${faults} Answer again, and use only what the text says. If it does not give the answer, say so.`,
    closest && `The text says: "${closest}"`,
    question,
  ]
    .filter(Boolean)
    .join('\n\n');

/** Each reply gets one such revision: a second would read the same passages. */
const regrounded = new WeakSet<Session>();

export function supportIn(session: Session, version: Stage): Support[] {
  const { question, given, trace } = session;
  return weighSupport(fullText(version), { question, given, passages: trace.sources!.passages });
}

/** Tells the model what its sources do not support, and has it answer again. */
export async function reground(session: Session, { version, parent }: Standing): Promise<Fixing> {
  const faults = (await session.faultsIn(version)).filter(isUnsupported);
  if (faults.length === 0 || regrounded.has(session)) return { version, parent, fixed: [] };
  regrounded.add(session);

  const { question, messages, trace } = session;
  const named = [...new Set(faults.map(({ message }) => message))].slice(0, MOST_NAMED).join(' ');
  const closest = closestTo(question, trace.sources!.passages);
  const revision = await session.generate({
    stage: 'revise',
    parent,
    model: session.writerOf(version),
    messages: [
      ...messages,
      { role: 'assistant', content: fullText(version) },
      { role: 'user', content: feedback(named, closest.text, question) },
    ],
    template: feedback('', '…', ''),
    stopOnLoop: true,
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
  const backed = (version: Stage): Support[] =>
    supportIn(session, version).filter(({ isBacked }) => isBacked);
  if (declines(fullText(rival)) && backed(held).length === 0) return true;
  // Any sentence copied from a passage is backed, so it must also bear on the question.
  const { question, trace } = session;
  const least = closestTo(question, trace.sources!.passages).share * LEAST_BEARING;
  const quoted = backed(rival).flatMap(({ closest }) => closest);
  return quoted.some(({ passage, quote }) => {
    const { text, ...place } = trace.sources!.passages[passage];
    const line = { ...place, text: text.slice(quote.start, quote.end) };
    return wantsOverview(question) || closestTo(question, [line]).share >= least;
  });
}
