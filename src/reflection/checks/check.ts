import type { HouseRules } from '../settings.ts';
import type { RunPython } from '../tools/python.ts';
import type { Finding, Stage } from '../trace.ts';

/** Runs SQL in an empty database. Resolves with SQLite's error message, or null. */
export type TrySql = (script: string) => Promise<string | null>;

/** An answer, with all that a check may need to know about it. */
export interface Subject {
  question: string;
  answer: string;
  /** The system prompt, whose instructions count too. */
  system?: string;
  /** Why the model stopped, where that is known. */
  endReason?: Stage['endReason'];
  house?: HouseRules;
  trySql?: TrySql;
  runPython?: RunPython;
  /** Everything that the user has written in the conversation. */
  userText?: string;
}

export type Check = (subject: Subject) => Finding[] | Promise<Finding[]>;

/**
 * Whether a finding is about the form of an answer. Repairing it says nothing about the content.
 */
export function isOfForm({ check }: Pick<Finding, 'check'>): boolean {
  return check === 'instructions' || check === 'format' || check === 'house-rules';
}
