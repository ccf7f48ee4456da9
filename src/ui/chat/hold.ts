import type { Stage, Trace } from '../../reflection/trace.ts';
import { checkName, rivalOf } from '../../reflection/stages.ts';

/**
 * Why a reply that must first be checked is not shown, in words that quote none of it.
 * Null once it has passed, and where there is no text to hold back.
 */
export function reasonToHold(trace: Trace): string | null {
  const { outcome, stages } = trace;
  if (!outcome) return 'The reply is shown once it has been checked.';
  if (outcome.kind === 'stopped' || outcome.kind === 'failed' || stages.some(brokeOff)) {
    const hasText = stages.some(({ text }) => text.trim());
    return hasText ? 'This reply ended before its checks did, so it is held back.' : null;
  }
  const faults = versionsOnShow(trace).flatMap((version) => findingsOf(version, trace));
  const names = [...new Set(faults.map(checkName))];
  return names.length > 0 ? `A fault remains (${names.join(', ')}), so it is held back.` : null;
}

/** A full context window ends the reflection early, though the draft is kept. */
function brokeOff({ stage, endReason }: Stage): boolean {
  return endReason === 'failed' || (endReason === 'context-full' && stage !== 'draft');
}

/** The answer, and a revision that is offered beside it. */
function versionsOnShow(trace: Trace): Stage[] {
  return trace.stages.filter((stage) => stage.id === trace.answerId || stage === rivalOf(trace));
}

function findingsOf({ id }: Stage, { findings }: Trace): Trace['findings'] {
  return findings.filter(({ stageId }) => stageId === id);
}
