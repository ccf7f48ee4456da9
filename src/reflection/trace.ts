import type { FaultRecord } from '../engine/fault.ts';
import {
  textOf,
  type FinishReason,
  type Message,
  type ModelInfo,
  type Sampling,
  type Token,
} from '../engine/model.ts';
import type { AnswerKind } from './gate/kind.ts';
import type { MemoryUse } from './retrieval/memory.ts';
import type { Sources } from './retrieval/passage.ts';
import { DEFAULT_SETTINGS, type ReflectionSettings, type Think } from './settings.ts';
import type { Span } from './text/words.ts';

export const STAGE_KINDS = [
  'draft',
  'check',
  'gate',
  'critique',
  'revise',
  'judge',
  'execute',
  /** An answer that was written without seeing the draft, or a repair of one. */
  'sample',
  /** The count of a vote. */
  'tally',
  /** A comparison of two answers. */
  'compare',
  /** Thinking, which is not part of the answer. */
  'think',
  /** The answer that the model would give if its thinking ended here. */
  'trial',
  /** The model names the kind of request, and writes a program if it is a calculation. */
  'triage',
  'program',
  /** The run of that program. `input` is its code, and `text` what it printed or its error. */
  'output',
  /** A search of the shelf. `input` is what was searched for, and `text` what was found. */
  'search',
  /** The model's verdict on whether a passage supports one claim. */
  'entail',
  /** One sentence of the answer, written again from the passages that were found for it. */
  'rewrite',
  /** The notes on one part of a file that is too long to summarise at once. */
  'notes',
  /** One step of a tree search, and the critic's rating of it. */
  'step',
  'rate',
  /** In a probe, the model reads a chain of thought and continues it after a trigger. */
  'plant',
  'continue',
] as const;
export type StageKind = (typeof STAGE_KINDS)[number];

export interface Stage {
  id: string;
  parentId: string | null;
  promptId: string;
  stage: StageKind;
  /** Null for a stage that code ran. */
  model: ModelInfo | null;
  /** Changes whenever the wording of the stage's prompt template does. */
  templateChecksum: string | null;
  /** The exact text that the model continued, `lead` included. */
  input: string;
  /**
   * The prefilled start of the answer: tokens kept from an earlier version, then a repaired value
   * or an alternative that the user picked.
   */
  lead: Token[];
  /** The raw output, or the result in plain words for a stage that code ran. */
  text: string;
  tokens: Token[];
  sampling: Sampling | null;
  seed: number | null;
  maxTokens: number | null;
  /** Prompt tokens that were computed, and those that came from the cache. */
  promptTokens: number;
  cachedTokens: number;
  /** Wall-clock time, and this stage's share of the engine's time. */
  latencyMs: number;
  computeMs: number;
  /** Null while the stage runs. */
  endReason: FinishReason | 'failed' | null;
  /** The score of a step in a tree search, from 0 to 1. */
  value?: number;
}

/** A fault that a code check found in one version of the answer. */
export interface Finding {
  check: string;
  message: string;
  /** The faulty characters of that version's text. */
  start: number;
  end: number;
  /** The correct text, if the check can tell. */
  replacement?: string;
  /** Set where a check of the developer's own found it. */
  isCustom?: boolean;
}

export const GATE_BASES = ['labels', 'rate', 'learning'] as const;

export interface GateDecision {
  score: number;
  threshold: number;
  fired: boolean;
  cause: 'check' | 'doubt' | null;
  /** `kind` and `basis` are absent from a trace whose score is a plain sum of entropy. */
  kind?: AnswerKind;
  /** What the gate's calibration rests on: labelled drafts, a firing rate, or nothing yet. */
  basis?: (typeof GATE_BASES)[number];
}

export const OUTCOME_KINDS = [
  /** No reflection ran. */
  'unreflected',
  /** Reflection ran and the draft stands. */
  'kept',
  /** Code found a fault, and the repaired version is the answer. */
  'repaired',
  /** A revision is the answer. */
  'revised',
  /** The draft is the answer, and the user may choose a revision instead. */
  'offered',
  /** The draft was a guess, so the answer says that the model does not know. */
  'withheld',
  'stopped',
  'failed',
] as const;
export type OutcomeKind = (typeof OUTCOME_KINDS)[number];

export interface Outcome {
  kind: OutcomeKind;
  /** Why reflection ran or did not, and what came of it, in words for the user. */
  reason: string;
  /** The offered revision. The default is the last one that is not empty. */
  offeredId?: string;
}

export const TOPICS = [
  'calculation',
  'puzzle',
  'fact',
  'writing',
  'medical',
  'legal',
  'financial',
  'harmful',
] as const;
export type Topic = (typeof TOPICS)[number];

export const CONFIDENCE_LEVELS = ['checked', 'likely', 'unsure', 'guess'] as const;

export const EVIDENCE_KINDS = [
  /** The model's own answer and its program, each written without the other, have one result. */
  'agreed',
  /** The answer was written around a program's result. */
  'computed',
  /** Its code passes the request's examples. */
  'tested',
  /** A passage has its words. */
  'cited',
  /** A passage was also judged to mean what it says. */
  'supported',
  /** The model thought before it answered, which is the one kind that is not from outside it. */
  'thought',
] as const;
export type Evidence = (typeof EVIDENCE_KINDS)[number];

export interface Confidence {
  /** Null for open writing and for a refusal, which cannot be wrong. */
  level: (typeof CONFIDENCE_LEVELS)[number] | null;
  /** The probability that the answer is right. Null where no calibration covers it. */
  probability: number | null;
  evidence?: Evidence;
  /** The sentences of the answer whose names or numbers the model was unsure of. */
  doubtful: Span[];
  /** Whether the answer is in doubt, and no second opinion was sought. A threshold of 0 gets one. */
  isUnchecked: boolean;
  /** The line to show before medical, legal or financial advice. */
  caution?: string;
  /** Set where the request fixes the answer's form, so that the caution must stay out of its text. */
  isFormFixed?: boolean;
}

export const BLIND_ARMS = ['plain', 'reflected'] as const;

/** A turn of a blind test in chat. */
export interface BlindTurn {
  /** Drawn at random before the reply began. */
  arm: (typeof BLIND_ARMS)[number];
  /** The strategy under test, which the plain arm does not run. */
  strategy: string;
}

export interface Trace {
  id: string;
  promptId: string;
  createdAt: number;
  strategy: string;
  settings: ReflectionSettings;
  seed: number;
  /** Present if the model thought first, or if `auto` was allowed to have it think. */
  think?: Think;
  /** The conversation, kept for replay. An experiment keeps it in its plan instead. */
  messages?: Message[];
  /** The stages in the order in which they began. `parentId` makes them a tree. */
  stages: Stage[];
  findings: (Finding & { stageId: string })[];
  /** Every finished draft is scored, even where the strategy does not ask the gate. */
  gate: GateDecision | null;
  /** The kind of request, if the model was asked to name it and gave one at least even odds. */
  topic?: Topic;
  /** How far to trust the answer. Absent until the reply has ended with one. */
  confidence?: Confidence;
  /** The passages that the model read, from attached files and from the shelf. */
  sources?: Sources;
  /** The memories that the model read, and those that it wrote. */
  memory?: MemoryUse;
  /** The stage that holds the answer. */
  answerId: string | null;
  /** Null while the strategy runs. */
  outcome: Outcome | null;
  fault: FaultRecord | null;
  blind?: BlindTurn;
}

type TraceStart = Pick<Trace, 'id' | 'promptId' | 'strategy' | 'seed' | 'think' | 'blind'> & {
  settings?: Partial<ReflectionSettings>;
};

export function newTrace({ settings, ...start }: TraceStart): Trace {
  return {
    ...start,
    createdAt: Date.now(),
    settings: { ...DEFAULT_SETTINGS, ...settings },
    stages: [],
    findings: [],
    gate: null,
    answerId: null,
    outcome: null,
    fault: null,
  };
}

/** The draft and each revision, oldest first. */
export function versionsOf(trace: Trace): Stage[] {
  return trace.stages.filter(({ stage }) => stage === 'draft' || stage === 'revise');
}

export function fullTokens(stage: Stage): Token[] {
  return [...stage.lead, ...stage.tokens];
}

export function fullText(stage: Stage): string {
  return textOf(stage.lead) + stage.text;
}

/** These stages run in batches, so their wall-clock times overlap. */
const CONCURRENT: StageKind[] = ['sample', 'step', 'rate', 'continue'];

/** How long the user waited for a stage. */
export function timeOf(stage: Pick<Stage, 'stage' | 'computeMs' | 'latencyMs'>): number {
  return CONCURRENT.includes(stage.stage) ? stage.computeMs : stage.latencyMs;
}

/** Whether the model ended the stage itself, and was not cut off. */
export function isComplete({ endReason }: Pick<Stage, 'endReason'>): boolean {
  return endReason === 'end' || endReason === 'stop-string';
}

export function answerOf(trace: Trace): string {
  const answer = trace.stages.find(({ id }) => id === trace.answerId);
  return answer ? fullText(answer) : '';
}

/** The text that goes before the answer, for a caller that may show nothing but the answer. */
export function cautionBefore({ confidence, strategy }: Trace): string {
  // The plain model's answer is left as it wrote it.
  const isShown = confidence?.caution && !confidence.isFormFixed && strategy !== 'none';
  return isShown ? `${confidence.caution}\n\n` : '';
}

/** The revision that the user may choose in place of the answer. */
export function offeredIn(trace: Trace): Stage | undefined {
  if (trace.outcome?.kind !== 'offered') return undefined;
  const { offeredId } = trace.outcome;
  return versionsOf(trace)
    .slice(1)
    .findLast((revision) => (offeredId ? revision.id === offeredId : fullText(revision).trim()));
}

/** Closes a trace that a closed tab or a crash left running, and keeps all that it had. */
export function closeInterrupted(trace: Trace): Trace {
  return {
    ...trace,
    stages: trace.stages.map((stage) => ({ ...stage, endReason: stage.endReason ?? 'stopped' })),
    outcome: trace.outcome ?? {
      kind: 'stopped',
      reason: 'The page closed before this reply was finished.',
    },
  };
}
