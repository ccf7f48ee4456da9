import type { Sampling } from './model.ts';

export interface ReflectionSettings {
  /** The most tokens that one answer may take. */
  maxTokens: number;
  /** The most rounds of reflection. */
  rounds: number;
  /** The gate fires above this many bits of doubt on the tokens that carry the answer. */
  threshold: number;
  /** What the `rounds` strategy hears between answers. */
  feedback: Feedback;
}

export const FEEDBACKS = ['none', 'judge', 'sql'] as const;
export type Feedback = (typeof FEEDBACKS)[number];

export const DEFAULT_SETTINGS: ReflectionSettings = {
  maxTokens: 512,
  rounds: 1,
  threshold: 6,
  feedback: 'none',
};

/** First replies are greedy; this is how Regenerate samples unless the person changes it. */
export const DEFAULT_SAMPLING: Sampling = { temperature: 0.7, topK: 40, topP: 0.95 };

export const MAX_ROUNDS = 8;
