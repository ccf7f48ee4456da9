import { isUnsupported } from '../../checks/unsupported.ts';
import type { Session } from '../../session.ts';
import { versionsOf, type Outcome, type Stage } from '../../trace.ts';
import { backedIn, reground } from './reground.ts';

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
