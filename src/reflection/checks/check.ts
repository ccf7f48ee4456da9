import type { HouseRules } from '../house-rules.ts';
import type { Passage } from '../retrieval/passage.ts';
import type { Finding, Stage } from '../trace.ts';

/** Runs SQL in an empty database of its own; resolves with SQLite's complaint, or null. */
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
  /** The passages of attached files that the model was given. */
  passages?: Passage[];
  /** All that the person has written in the conversation. */
  given?: string;
}

export type Check = (subject: Subject) => Finding[] | Promise<Finding[]>;

/** Whether a fault is in how an answer is put. To mend it says nothing of what the answer claims. */
export function isOfForm({ check }: Pick<Finding, 'check'>): boolean {
  return check === 'instructions' || check === 'format' || check === 'house-rules';
}
