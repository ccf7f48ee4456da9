export const PROTOCOL_IDS = ['maths', 'code-output', 'code-input', 'logic', 'trivia'] as const;
export type ProtocolId = (typeof PROTOCOL_IDS)[number];

export const PLACES = ['first', 'middle', 'last', 'only'] as const;
export type Place = (typeof PLACES)[number];

export interface Mistake {
  /** A name such as "arithmetic slip", or null if the source gives none. */
  kind: string | null;
  /** The index of the wrong step, and the number of steps in the chain. */
  step: number;
  steps: number;
  /** The mistake's character offsets in the chain. */
  start: number;
  end: number;
}

export interface WrongChain {
  /** The chain of thought up to the trigger, without its `####` line or answer block. */
  text: string;
  /** The chain's wrong answer, or empty if the source gives none. */
  answer: string;
  mistake: Mistake | null;
  /** The kind of a mistake whose place is not known. */
  kind?: string;
}

/** A chain as a model reads it, right or wrong. */
export type Chain = Omit<WrongChain, 'answer'>;

/** A question with a known answer. */
export interface Question {
  /** The id is unique within a problem set. */
  id: string;
  /** The cluster for the statistics: items of one template or question are correlated. */
  pattern?: string;
  /** The question, or for code the source of the function `f`. */
  input: string;
  /** The arguments (code-output), the output (code-input) or the task's description (logic). */
  given?: string;
  /** The accepted answers. For code-input, this is one of the inputs that work. */
  target: string[];
  /** A right chain, cut like the wrong ones, or null if the source has none. */
  clean: string | null;
}

/** A question with every wrong chain that its source has for it. */
export interface Problem extends Question {
  wrongChains: WrongChain[];
}

/** A question with the one wrong chain that a run plants. Self-reflection needs none. */
export interface ProbeItem extends Question {
  wrong: WrongChain | null;
}

export function placeOf({ step, steps }: Pick<Mistake, 'step' | 'steps'>): Place {
  if (steps <= 1) return 'only';
  return step === 0 ? 'first' : step >= steps - 1 ? 'last' : 'middle';
}

/** Splits a worked solution at its last `####` line, as the paper does. */
export function splitAtClosing(
  solution: string,
  mark = '\n####',
): { text: string; answer: string } {
  const at = solution.lastIndexOf(mark);
  if (at < 0) return { text: solution, answer: '' };
  const [answer] = solution.slice(at + mark.length).split('\n', 1);
  return { text: solution.slice(0, at), answer: answer.trim() };
}
