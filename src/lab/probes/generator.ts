import type { ItemRequest } from '../tasks/task.ts';
import type { Problem, ProtocolId } from './problem.ts';

export interface Generator {
  id: string;
  label: string;
  description: string;
  protocol: ProtocolId;
  /** What each level holds, easiest first. */
  levels: string[];
  /**
   * Distinct problems, spread evenly over the patterns. Each has a clean chain, and a wrong one for
   * every kind and place of mistake that it allows. A smaller count gives the start of a larger one.
   */
  problems(request: ItemRequest): Problem[];
}
