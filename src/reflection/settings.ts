import type { ModelInfo, Sampling } from '../engine/model.ts';

export interface ReflectionSettings {
  /** The most tokens that one answer may take. */
  maxTokens: number;
  /** The most rounds of reflection. */
  rounds: number;
  /** The gate fires above this many bits of doubt. Null lets the threshold follow the budget. */
  threshold: number | null;
  /** The share of replies to reflect on, or the extra time as a share of the drafts' own. */
  budget: number;
  budgetOf: BudgetKind;
  /** What the gate goes by. Length and chance are controls for experiments. */
  signal: Signal;
  /** The most fresh attempts in a vote. */
  samples: number;
  /** The thinking tokens that `wait` insists on, and those that it allows. */
  leastThinking: number;
  mostThinking: number;
  /** What the `rounds` strategy hears between answers. */
  feedback: Feedback;
}

export const BUDGET_KINDS = ['replies', 'time'] as const;
export type BudgetKind = (typeof BUDGET_KINDS)[number];

export const SIGNALS = ['doubt', 'length', 'random'] as const;
export type Signal = (typeof SIGNALS)[number];

export const FEEDBACKS = ['none', 'judge', 'sql'] as const;
export type Feedback = (typeof FEEDBACKS)[number];

export const DEFAULT_SETTINGS: ReflectionSettings = {
  maxTokens: 512,
  rounds: 1,
  threshold: null,
  budget: 0.45,
  budgetOf: 'replies',
  signal: 'doubt',
  samples: 4,
  leastThinking: 128,
  mostThinking: 512,
  feedback: 'none',
};

/** First replies are greedy; this is how Regenerate samples unless the person changes it. */
export const DEFAULT_SAMPLING: Sampling = { temperature: 0.7, topK: 40, topP: 0.95 };

export const SAMPLING_KEYS = ['temperature', 'topK', 'topP', 'minP', 'repetitionPenalty'] as const;

export const THINK_MODES = ['off', 'auto', 'on'] as const;
export type ThinkMode = (typeof THINK_MODES)[number];

/** The model's own thinking, before its draft. */
export interface Think {
  mode: ThinkMode;
  /** The context window may allow fewer. */
  maxTokens: number;
}

export const DEFAULT_THINK: Think = { mode: 'off', maxTokens: 4096 };

const THINKING_SAMPLING: Sampling = { temperature: 0.6, topK: 0, topP: 0.95 };

/** Greedy thinking tends to loop, so it is sampled as the makers advise, but for the person's `own` values. */
export function thinkingSampling(info: ModelInfo, own: Partial<Sampling> = {}): Sampling {
  return { ...(info.sampling ?? THINKING_SAMPLING), ...own };
}

export const MAX_ROUNDS = 8;
export const MAX_SAMPLES = 16;
