import { offeredIn, versionsOf } from './trace.ts';
import type { Finding, Stage, StageKind, Trace } from './trace.ts';

const KINDS: Record<StageKind, { name: string; doing: string; hue: string }> = {
  draft: { name: 'Draft', doing: 'Writing the draft', hue: '--draft' },
  check: { name: 'Code checks', doing: 'Checking by code', hue: '--ink-soft' },
  gate: { name: 'Gate', doing: 'Weighing the doubt', hue: '--doubt' },
  critique: { name: 'Critique', doing: 'The critic is reviewing', hue: '--critique' },
  revise: { name: 'Revision', doing: 'Writing a revision', hue: '--revision' },
  judge: { name: 'Verdict', doing: 'The critic is judging', hue: '--critique' },
  execute: { name: 'Query', doing: 'Running the query', hue: '--ink-soft' },
  sample: { name: 'Attempt', doing: 'Trying afresh', hue: '--critique' },
  tally: { name: 'Tally', doing: 'Counting the answers', hue: '--ink-soft' },
  compare: { name: 'Comparison', doing: 'Comparing the answers', hue: '--ink-soft' },
  think: { name: 'Thinking', doing: 'Thinking', hue: '--ink-soft' },
  step: { name: 'Step', doing: 'Searching step by step', hue: '--revision' },
  rate: { name: 'Rating', doing: 'The critic is rating a step', hue: '--critique' },
  plant: { name: 'Planted chain', doing: 'Reading the chain', hue: '--draft' },
  continue: { name: 'Continuation', doing: 'Going on from the trigger', hue: '--revision' },
};

const ENDINGS: Record<NonNullable<Stage['endReason']>, string> = {
  end: 'Finished',
  'stop-string': 'Reached a stop string',
  condition: 'Reached a condition to stop',
  loop: 'Ended when it began to repeat itself',
  'token-limit': 'Cut off by the token limit',
  'context-full': 'Cut off by the context window',
  stopped: 'Stopped before the end',
  failed: 'Broken off by a fault',
};

/** "Revision", or "Revision 2" where there are several. */
export function nameOf(stage: Stage, trace: Trace): string {
  const { name } = KINDS[stage.stage];
  const original = originalOf(stage, trace);
  const peers = stagesOf(trace, stage.stage).filter((peer) => originalOf(peer, trace) === peer);
  const number = peers.length > 1 ? ` ${peers.findIndex(({ id }) => id === original.id) + 1}` : '';
  return `${name}${number}${original === stage ? '' : ', repaired'}`;
}

export function kindName(kind: StageKind): string {
  return KINDS[kind].name;
}

export function stagesOf(trace: Trace, kind: StageKind): Stage[] {
  return trace.stages.filter(({ stage }) => stage === kind);
}

export function parentOf({ parentId }: Stage, trace: Trace): Stage | undefined {
  return trace.stages.find(({ id }) => id === parentId);
}

/** The attempt that `stage` is a repair of, however many repairs lie between; or else itself. */
function originalOf(stage: Stage, trace: Trace): Stage {
  if (stage.stage !== 'sample') return stage;
  const parent = parentOf(stage, trace);
  const source = parent?.stage === 'check' ? parentOf(parent, trace) : parent;
  return source?.stage === 'sample' ? originalOf(source, trace) : stage;
}

/** Each fresh attempt as it now stands: its last repair, where it has one. */
export function attemptsOf(trace: Trace): Stage[] {
  const samples = stagesOf(trace, 'sample');
  return [...new Map(samples.map((sample) => [originalOf(sample, trace), sample])).values()];
}

/** Thinking may come before the draft, so this is undefined until the answer begins. */
export function draftOf(trace: Trace): Stage | undefined {
  return versionsOf(trace).at(0);
}

/** Whether the stage only takes over tokens that another one wrote. */
export function isAdopted({ model, input, lead }: Stage): boolean {
  return model !== null && input === '' && lead.length > 0;
}

export function hueOf(stage: Stage): string {
  return `var(${KINDS[stage.stage].hue})`;
}

/** What a running trace is busy with, in words that give away none of its text. */
export function activityOf({ stages }: Trace): string {
  const now = stages.findLast(({ endReason }) => !endReason) ?? stages.at(-1);
  if (!now) return 'Starting';
  if (stages.length === 1 && now.tokens.length === 0) return 'Reading the question';
  return KINDS[now.stage].doing;
}

/** "house-rules" becomes "House rules". */
export function checkName({ check }: Finding): string {
  if (check === 'cut-off') return 'Unfinished';
  const words = check.replaceAll('-', ' ').replace('sql', 'SQL');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function endingOf({ endReason }: Stage): string {
  return endReason ? ENDINGS[endReason] : 'Running';
}

/** The sampling values that had an effect on a stage; empty where it was plainly greedy. */
export function describeSampling({ sampling }: Stage): string {
  if (!sampling) return '';
  const { temperature, topK, topP, minP = 0, repetitionPenalty = 1 } = sampling;
  const drawn = [
    `temperature ${temperature}`,
    topK > 0 && `top-k ${topK}`,
    topP < 1 && `top-p ${topP}`,
    minP > 0 && `min-p ${minP}`,
  ];
  const penalty = repetitionPenalty !== 1 && `repetition penalty ${repetitionPenalty}`;
  return [...(temperature > 0 ? drawn : []), penalty].filter(Boolean).join(', ');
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
  return trace.outcome ? offeredIn(trace) : versionsOf(trace).slice(1).at(-1);
}
