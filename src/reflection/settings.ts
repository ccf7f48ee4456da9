import type { ModelInfo, Sampling } from '../engine/model.ts';

export interface ReflectionSettings {
  /** The token limit for one version of the answer. */
  maxTokens: number;
  /** The maximum number of rounds of reflection. */
  rounds: number;
  /** The gate fires above this many bits of doubt. Null lets the threshold follow the budget. */
  threshold: number | null;
  /**
   * The share of replies to reflect on, or the extra time as a share of the time spent on drafts.
   */
  budget: number;
  budgetOf: BudgetKind;
  /** What the gate scores. `length` and `random` are controls for experiments. */
  signal: Signal;
  /** The maximum number of samples in a vote. */
  samples: number;
  /** The minimum and maximum number of thinking tokens for `wait`. */
  leastThinking: number;
  mostThinking: number;
  /** What the `rounds` strategy shows the model between answers. */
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

/** The default sampling for Regenerate. A first reply is greedy. */
export const DEFAULT_SAMPLING: Sampling = { temperature: 0.7, topK: 40, topP: 0.95 };

export const SAMPLING_KEYS = ['temperature', 'topK', 'topP', 'minP', 'repetitionPenalty'] as const;

export const THINK_MODES = ['off', 'auto', 'on'] as const;
export type ThinkMode = (typeof THINK_MODES)[number];

/** The model's own thinking: before every draft, or in the mode `auto` after a doubtful one. */
export interface Think {
  mode: ThinkMode;
  /** The context window may allow fewer. */
  maxTokens: number;
}

export const DEFAULT_THINK: Think = { mode: 'auto', maxTokens: 4096 };

/** Whether the model thinks before its draft. */
export function isThinkingOn(think: Think | undefined): think is Think & { mode: 'on' } {
  return think?.mode === 'on';
}

const THINKING_SAMPLING: Sampling = { temperature: 0.6, topK: 0, topP: 0.95 };

/**
 * Greedy thinking tends to loop, so it is sampled as the model's makers advise, unless `own`
 * overrides that.
 */
export function thinkingSampling(info: ModelInfo, own: Partial<Sampling> = {}): Sampling {
  return { ...(info.sampling ?? THINKING_SAMPLING), ...own };
}

export const MAX_ROUNDS = 8;
export const MAX_SAMPLES = 16;

/** Under a billion parameters, a model needs fewer passages and other remedies. */
export function isSmallModel({ parameters }: ModelInfo): boolean {
  return parameters < 1e9;
}

/** What the user wants of every reply. */
export interface HouseRules {
  /** The term to use, and the wordings that it replaces. */
  glossary: { term: string; avoid: string[] }[];
  forbidden: string[];
  /** A rule of tone or safety, which only the critic can judge. Empty for none. */
  guideline: string;
}

export const NO_HOUSE_RULES: HouseRules = { glossary: [], forbidden: [], guideline: '' };
