// As in inspect_ai, a task is a data set and a scorer. An `Item` is Inspect's `Sample`, and the
// reflection strategies of an experiment take the place of its solvers.
import type { Message } from '../../engine/model.ts';
import type { SqlDatabase, SqlSandbox } from '../../reflection/tools/sql.ts';

/** A question with a known answer. Plain data: runs store their items as JSON. */
export interface Item {
  /** Unique within its set. */
  id: string;
  input: string;
  /** The right answer, or several that are each accepted. */
  target: string | string[];
  /** Generated items of one pattern are not independent, so intervals resample whole patterns. */
  pattern?: string;
  /** The messages that come before `input`, such as a system prompt. */
  history?: Message[];
  /** The labels or options to choose from. */
  choices?: string[];
  /** For SQL: the name of the database that the question is about. */
  database?: string;
  /** For translation: the English name of the language to translate into. */
  language?: string;
}

export interface ItemSet {
  items: Item[];
  databases: SqlDatabase[];
}

export interface Score {
  /** From 0 to 1, with partial credit where the scorer gives it. */
  value: number;
  /** Null on a graded task, where no answer is simply right or wrong. */
  correct: boolean | null;
  /** The part of the reply that was taken as its answer. */
  extracted: string;
  /** An explanation of the score, where `extracted` does not make it plain. */
  note?: string;
  /** Further metrics from 0 to 1, by name, such as METEOR beside chrF. */
  metrics?: Record<string, number>;
}

export interface ScoringTools {
  databases: SqlDatabase[];
  sql: SqlSandbox;
}

export const SCORER_IDS = [
  'number',
  'symbolic',
  'sql',
  'label',
  'translation',
  'aliases',
  'constraints',
  'exact',
  'mixed',
  'everyday',
] as const;
export type ScorerId = (typeof SCORER_IDS)[number];

/** How a kind of answer is asked for and scored. Built-in tasks and users' files share scorers. */
export interface Scorer {
  id: ScorerId;
  /** Completes "Scored by ...". */
  label: string;
  /** True where `Score.correct` is always null. */
  graded: boolean;
  /** Enough for a plain answer to finish, so that no strategy gains merely by having more tokens. */
  maxTokens: number;
  /** A reply that was cut off fails, whatever it would have scored. */
  needsWholeAnswer?: boolean;
  prompt(item: Item, databases: SqlDatabase[]): Message[];
  /** Says why no reply could be scored against this item, or null. It is called before a run. */
  validateItem(item: Item, tools: ScoringTools): Promise<string | null>;
  /** It never rejects because of the reply, whatever a model wrote. */
  score(reply: string, item: Item, tools: ScoringTools): Promise<Score>;
}

export interface ItemRequest {
  /** From 1, the easiest. Null mixes all levels evenly. */
  level: number | null;
  seed: number;
  count: number;
}

export interface Task {
  id: string;
  label: string;
  description: string;
  /** Where the items come from, for display: a seeded generator or a model-written set. */
  provenance: string;
  /** What each level holds, easiest first. */
  levels: string[];
  scorer: ScorerId;
  /**
   * Distinct items, spread evenly over the patterns; fewer than `count` only if no more exist.
   * A smaller count gives the first items of a larger one.
   */
  items(request: ItemRequest): ItemSet;
}

/** An item's history, followed by one message from the user. */
export function userPrompt({ history = [] }: Item, content: string): Message[] {
  return [...history, { role: 'user', content }];
}

/** The score of an answer that is simply right or wrong. */
export function binaryScore(correct: boolean, extracted: string, note?: string | null): Score {
  return { value: Number(correct), correct, extracted, ...(note && { note }) };
}
