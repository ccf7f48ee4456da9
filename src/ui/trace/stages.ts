import { fullText, versionsOf } from '../../reflection/trace.ts';
import type { Stage, StageKind, Trace } from '../../reflection/trace.ts';

const KINDS: Record<StageKind, { name: string; doing: string; hue: string }> = {
  draft: { name: 'Draft', doing: 'Writing the draft', hue: '--draft' },
  check: { name: 'Code checks', doing: 'Checking by code', hue: '--ink-soft' },
  gate: { name: 'Gate', doing: 'Weighing the doubt', hue: '--doubt' },
  critique: { name: 'Critique', doing: 'The critic is reviewing', hue: '--critique' },
  revise: { name: 'Revision', doing: 'Writing a revision', hue: '--revision' },
  judge: { name: 'Verdict', doing: 'The critic is judging', hue: '--critique' },
  execute: { name: 'Query', doing: 'Running the query', hue: '--ink-soft' },
};

const ENDINGS: Record<NonNullable<Stage['endReason']>, string> = {
  end: 'Finished',
  'stop-string': 'Reached a stop string',
  loop: 'Ended when it began to repeat itself',
  'token-limit': 'Cut off by the token limit',
  'context-full': 'Cut off by the context window',
  stopped: 'Stopped before the end',
  failed: 'Broken off by a fault',
};

/** "Revision", or "Revision 2" where there are several. */
export function nameOf(stage: Stage, trace: Trace): string {
  const { name } = KINDS[stage.stage];
  const peers = trace.stages.filter((other) => other.stage === stage.stage);
  return peers.length > 1 ? `${name} ${peers.findIndex(({ id }) => id === stage.id) + 1}` : name;
}

export function hueOf(stage: Stage): string {
  return `var(${KINDS[stage.stage].hue})`;
}

export function activityOf(stage: Stage): string {
  return stage.model && stage.tokens.length === 0 && stage.stage === 'draft'
    ? 'Reading the question'
    : KINDS[stage.stage].doing;
}

export function endingOf({ endReason }: Stage): string {
  return endReason ? ENDINGS[endReason] : 'Running';
}

export function isCutShort({ endReason }: Stage): boolean {
  return endReason !== null && endReason !== 'end' && endReason !== 'stop-string';
}

/** The version that `stage` revised, if it is a revision. */
export function versionBefore(stage: Stage, trace: Trace): Stage | undefined {
  const versions = versionsOf(trace);
  return versions[versions.findIndex(({ id }) => id === stage.id) - 1];
}

/** The revision that stands beside the draft: the one being written, or the one on offer. */
export function rivalOf(trace: Trace): Stage | undefined {
  const revisions = versionsOf(trace).slice(1);
  if (!trace.outcome) return revisions.at(-1);
  if (trace.outcome.kind !== 'offered') return undefined;
  return revisions.findLast((revision) => fullText(revision).trim());
}
