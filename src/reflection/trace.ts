import type { FaultRecord } from '../engine/fault.ts';
import type { AnswerKind } from './gate/score.ts';
import type { MemoryUse } from './retrieval/memory.ts';
import {
  textOf,
  type FinishReason,
  type Message,
  type ModelInfo,
  type Sampling,
  type Token,
} from '../engine/model.ts';
import type { Sources } from './retrieval/passage.ts';
import { DEFAULT_SETTINGS, type ReflectionSettings, type Think } from './settings.ts';

export const STAGE_KINDS = [
  'draft',
  'check',
  'gate',
  'critique',
  'revise',
  'judge',
  'execute',
  /** A fresh attempt that has not seen the draft, or a repair of one. */
  'sample',
  /** Code counts the answers of a vote. */
  'tally',
  /** Code says where two answers differ. */
  'compare',
  /** Thinking, which is no part of the answer. */
  'think',
  /** One step of a tree search, and the critic's opinion of it. */
  'step',
  'rate',
  /** In a probe: the model reads a chain of thought, and goes on from it after a trigger. */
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
   * The start of an answer that was given to the model: tokens kept from an earlier version, then
   * a repaired value or the alternative that a person picked.
   */
  lead: Token[];
  /** The raw output; for a stage that code ran, its result in plain words. */
  text: string;
  tokens: Token[];
  sampling: Sampling | null;
  seed: number | null;
  maxTokens: number | null;
  /** Prompt tokens that were computed, and those that came from the cache. */
  promptTokens: number;
  cachedTokens: number;
  /** Time on the clock, and this stage's own share of the engine's time. */
  latencyMs: number;
  computeMs: number;
  /** Null while the stage runs. */
  endReason: FinishReason | 'failed' | null;
  /** For a step of a tree search, once it is scored: from 0 to 1. */
  value?: number;
}

/** A fault that a code check found in one version of the answer. */
export interface Finding {
  check: string;
  message: string;
  /** The faulty characters of that version's text. */
  start: number;
  end: number;
  /** What belongs there, where code can tell. */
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
  /** These two are absent from a trace whose score is a plain sum of entropy. */
  kind?: AnswerKind;
  /** What the model was calibrated to: a probability, a rate, or nothing yet. */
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
  /** The draft is the answer, with a revision beside it for the person to choose. */
  'offered',
  'stopped',
  'failed',
] as const;
export type OutcomeKind = (typeof OUTCOME_KINDS)[number];

export interface Outcome {
  kind: OutcomeKind;
  /** Why it reflected or did not, and what came of it, in plain words. */
  reason: string;
  /** The revision on offer. Where this is absent, it is the last one with text in it. */
  offeredId?: string;
}

export const BLIND_ARMS = ['plain', 'reflected'] as const;

/** A turn of a blind test in chat. */
export interface BlindTurn {
  /** Drawn by chance before the reply began. */
  arm: (typeof BLIND_ARMS)[number];
  /** The way of replying that is on trial, which the plain arm went without. */
  strategy: string;
}

export interface Trace {
  id: string;
  promptId: string;
  createdAt: number;
  strategy: string;
  settings: ReflectionSettings;
  seed: number;
  /** Present where Think was on, and the strategy does no thinking of its own. */
  think?: Think;
  /** What a chat reply answered, kept for replay. An experiment's are in its plan. */
  messages?: Message[];
  /** In the order in which they began; `parentId` makes them a tree. */
  stages: Stage[];
  findings: (Finding & { stageId: string })[];
  /** Every finished draft is scored, even where the strategy does not ask the gate. */
  gate: GateDecision | null;
  /** The passages of attached files that the model was given. */
  sources?: Sources;
  /** The lessons that the model read, and those that it wrote. */
  memory?: MemoryUse;
  /** The version that the strategy stands by. */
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

/** These run side by side, so their times on the clock would count the same seconds again. */
const CONCURRENT: StageKind[] = ['sample', 'step', 'rate', 'continue'];

/** How long a stage made the person wait. */
export function timeOf(stage: Pick<Stage, 'stage' | 'computeMs' | 'latencyMs'>): number {
  return CONCURRENT.includes(stage.stage) ? stage.computeMs : stage.latencyMs;
}

/** Whether the model came to the end of what it had to say. */
export function isWhole({ endReason }: Pick<Stage, 'endReason'>): boolean {
  return endReason === 'end' || endReason === 'stop-string';
}

export function answerOf(trace: Trace): string {
  const answer = trace.stages.find(({ id }) => id === trace.answerId);
  return answer ? fullText(answer) : '';
}

/** The revision that stands beside the answer, for the person to choose. */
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
