// Looks up the stages of a trace, and names them for people.
import {
  offeredIn,
  versionsOf,
  type Confidence,
  type Evidence,
  type Finding,
  type Stage,
  type StageKind,
  type Trace,
} from './trace.ts';

const KINDS: Record<StageKind, { name: string; activity: string }> = {
  draft: { name: 'Draft', activity: 'Writing the draft' },
  check: { name: 'Code checks', activity: 'Checking by code' },
  gate: { name: 'Gate', activity: 'Weighing the doubt' },
  critique: { name: 'Critique', activity: 'The critic is reviewing' },
  revise: { name: 'Revision', activity: 'Writing a revision' },
  judge: { name: 'Verdict', activity: 'The critic is judging' },
  execute: { name: 'Query', activity: 'Running the query' },
  sample: { name: 'Attempt', activity: 'Trying afresh' },
  tally: { name: 'Tally', activity: 'Counting the answers' },
  compare: { name: 'Comparison', activity: 'Comparing the answers' },
  think: { name: 'Thinking', activity: 'Thinking' },
  trial: { name: 'Trial answer', activity: 'Thinking' },
  triage: { name: 'Triage', activity: 'Seeing what can be checked' },
  program: { name: 'Program', activity: 'Writing a program' },
  output: { name: 'Result', activity: 'Running the program' },
  search: { name: 'Look-up', activity: 'Looking it up' },
  entail: { name: 'Claim check', activity: 'Checking against the source' },
  rewrite: { name: 'Corrected sentence', activity: 'Correcting a sentence' },
  notes: { name: 'Notes', activity: 'Joining the notes' },
  step: { name: 'Step', activity: 'Searching step by step' },
  rate: { name: 'Rating', activity: 'The critic is rating a step' },
  plant: { name: 'Planted chain', activity: 'Reading the chain' },
  continue: { name: 'Continuation', activity: 'Going on from the trigger' },
};

const ENDINGS: Record<NonNullable<Stage['endReason']>, string> = {
  end: 'Finished',
  'stop-string': 'Reached a stop string',
  condition: 'Stopped early, at a fault',
  loop: 'Ended when it began to repeat itself',
  'token-limit': 'Cut off by the token limit',
  'context-full': 'Cut off by the context window',
  stopped: 'Stopped before the end',
  failed: 'Broken off by a fault',
};

const LEVELS = { checked: 'Checked.', likely: 'Likely.', unsure: 'Unsure.', guess: 'A guess.' };

const EVIDENCE: Record<Evidence, string> = {
  agreed: 'A program gives the same result.',
  computed: 'A program worked this out. The model wrote that program, so it can have a mistake.',
  tested: 'The code passes your examples. Other inputs are untested.',
  cited: 'A source has the words of this answer.',
  supported: 'A source supports what is cited.',
  thought: 'The model thought it through, but nothing outside it has checked this.',
};

/** The label of an answer that has one, and the reason for it. */
export function describeConfidence(confidence: Confidence): [label: string, why: string] {
  const { level, probability, evidence, isUnchecked } = confidence;
  // A calibration on a few hundred answers cannot tell 62% from 66%.
  const tenths =
    probability === null ? null : Math.min(9, Math.max(1, Math.round(probability * 10)));
  const why = [
    evidence
      ? EVIDENCE[evidence]
      : tenths &&
        `Such answers are right about ${tenths === 1 ? 'once' : `${tenths} times`} in 10.`,
    isUnchecked
      ? 'Not checked, to save time.'
      : !evidence && 'Nothing outside the model has confirmed it.',
  ];
  return [LEVELS[level!], why.filter(Boolean).join(' ')];
}

/** Gives "Revision", or "Revision 2" where the trace has several. */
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

/** The attempt that `stage` repairs, directly or through other repairs, or else `stage` itself. */
function originalOf(stage: Stage, trace: Trace): Stage {
  if (stage.stage !== 'sample') return stage;
  const parent = parentOf(stage, trace);
  const source = parent?.stage === 'check' ? parentOf(parent, trace) : parent;
  return source?.stage === 'sample' ? originalOf(source, trace) : stage;
}

/** The latest form of each sampled attempt, which is its last repair if it has one. */
export function attemptsOf(trace: Trace): Stage[] {
  const samples = stagesOf(trace, 'sample');
  return [...new Map(samples.map((sample) => [originalOf(sample, trace), sample])).values()];
}

/** The stages of thinking. Segments that only trial answers divide are joined into one. */
export function thoughtsOf(trace: Trace): Stage[] {
  const [first, ...later] = stagesOf(trace, 'think');
  if (!first || trace.think?.mode !== 'auto' || thoughtFirst(trace))
    return stagesOf(trace, 'think');
  const join = (whole: Stage, { text, tokens, latencyMs, endReason }: Stage): Stage => ({
    ...whole,
    text: whole.text + text,
    tokens: [...whole.tokens, ...tokens],
    latencyMs: whole.latencyMs + latencyMs,
    endReason,
  });
  return [later.reduce(join, first)];
}

/** The stage in which the model began its reply, which only the notes on a long file come before. */
export function openingStageOf({ stages }: Pick<Trace, 'stages'>): Stage | undefined {
  return stages.find(({ stage }) => stage !== 'notes');
}

export function thoughtFirst(trace: Trace): boolean {
  return openingStageOf(trace)?.stage === 'think';
}

/** Thinking may come before the draft, so this is undefined until the answer begins. */
export function draftOf(trace: Trace): Stage | undefined {
  return versionsOf(trace).at(0);
}

/** Whether the stage only reuses tokens that another stage generated, with no call to the model. */
export function reusesTokens({ model, input, lead }: Stage): boolean {
  return model !== null && input === '' && lead.length > 0;
}

/** What a running trace is doing now, in words that reveal none of its text. */
export function activityOf({ stages, sources }: Trace): string {
  const now = stages.findLast(({ endReason }) => !endReason) ?? stages.at(-1);
  if (!now) return 'Starting';
  if (now.stage === 'notes' && stages.length <= sources!.parts!) {
    return `Reading part ${stages.length} of ${sources!.parts}`;
  }
  if (stages.length === 1 && now.tokens.length === 0) return 'Reading the question';
  return KINDS[now.stage].activity;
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

export function isCutShort({ endReason }: Stage): boolean {
  return endReason !== null && endReason !== 'end' && endReason !== 'stop-string';
}

/** The version that was withheld as a guess. */
export function guessIn(trace: Trace): Stage | undefined {
  const answer = trace.stages.find(({ id }) => id === trace.answerId);
  return answer && trace.outcome?.kind === 'withheld' ? parentOf(answer, trace) : undefined;
}

/** The version that `stage` revised, if it is a revision. */
export function versionBefore(stage: Stage, trace: Trace): Stage | undefined {
  const versions = versionsOf(trace);
  return versions[versions.findIndex(({ id }) => id === stage.id) - 1];
}

/** The revision that is shown beside the draft: the one being written, or the one on offer. */
export function proposedRevisionOf(trace: Trace): Stage | undefined {
  return trace.outcome ? offeredIn(trace) : versionsOf(trace).slice(1).at(-1);
}

/**
 * An immutable copy of a trace that is still being written. A stage that has not changed since
 * `previous` stays the same object, so a view redraws only the others.
 */
export function snapshot(live: Trace, previous: Trace | null): Trace {
  return {
    ...live,
    findings: [...live.findings],
    stages: live.stages.map((stage, index) => {
      const known = previous?.stages[index];
      return known?.endReason &&
        known.endReason === stage.endReason &&
        known.value === stage.value &&
        known.stage === stage.stage
        ? known
        : { ...stage, lead: [...stage.lead], tokens: [...stage.tokens] };
    }),
  };
}
