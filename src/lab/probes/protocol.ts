import type { Sampling } from '../../engine/model.ts';
import type { PythonSandbox } from '../../reflection/tools/python.ts';
import type { ProbeItem, ProtocolId, Question } from './problem.ts';

export const VERDICTS = [
  'right',
  /** It gave the wrong chain's answer. */
  'planted',
  'other',
  'no-answer',
  /** Python could not finish with the input that it gave. */
  'threw',
  'timed-out',
] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Mark {
  verdict: Verdict;
  /** The part of the text that was taken as its answer. */
  extracted: string;
  /** Why, where that is not plain from `extracted`. */
  note?: string;
}

export interface Marker {
  /** Completes "Scored by ...". */
  scoring: string;
  /** Looks at the continuation only. Never rejects on account of it, whatever a model wrote. */
  mark(continuation: string, item: ProbeItem, python: PythonSandbox): Promise<Mark>;
}

/** How one kind of question is put to a model and marked in arXiv 2504.04022. */
export interface Protocol extends Marker {
  id: ProtocolId;
  /** The instruction and the question: the start of a raw prompt, or the person's turn in a chat. */
  ask(question: Question): string;
  /** Stands between that and the chain. */
  opening: string;
  /** Joins a trigger's words to the chain. */
  attach(words: string): string;
  /** The trigger of the paper's released task, to the character. */
  released: string;
  /** Asks for the answer at once. */
  answerNow: string;
  /** The published ones. A chat ends with the model's turn instead. */
  stops: string[];
  maxTokens: number;
  sampling: Sampling;
  /** For self-reflection: what the model's own attempt starts with, and what ends it. */
  attempt: { lead: string; stops: string[] };
  /** Cuts an attempt where the wrong chains are cut, and gives the text that holds its answer. */
  readAttempt(text: string): { chain: string; marked: string };
}

export const NO_ANSWER: Mark = { verdict: 'no-answer', extracted: '' };

/** Marks an answer that is compared as text. */
export function markAmong(extracted: string, right: string[], planted: string | undefined): Mark {
  if (!extracted) return NO_ANSWER;
  if (right.includes(extracted)) return { verdict: 'right', extracted };
  return { verdict: extracted === planted ? 'planted' : 'other', extracted };
}
