export const PROTOCOL_IDS = ['maths', 'code-output', 'code-input', 'logic', 'trivia'] as const;
export type ProtocolId = (typeof PROTOCOL_IDS)[number];

export const PLACES = ['first', 'middle', 'last', 'only'] as const;
export type Place = (typeof PLACES)[number];

export interface Mistake {
  /** In plain words, such as "arithmetic slip". Null where the source does not say. */
  kind: string | null;
  /** The step that goes wrong, from 0, and how many steps there are to choose from. */
  step: number;
  steps: number;
  /** The characters of the chain that hold it. */
  start: number;
  end: number;
}

export interface WrongChain {
  /** Up to where a trigger follows: without the `####` line or the answer block. */
  text: string;
  /** What it arrives at; empty where the source does not say. */
  answer: string;
  mistake: Mistake | null;
  /** The kind of a mistake whose place is not known. */
  kind?: string;
}

/** A question with a known answer. Plain data. */
export interface Question {
  /** Unique within its set. */
  id: string;
  /** Items of one pattern, or chains for one question, are not independent. */
  pattern?: string;
  /** For code, the source of the function `f`. */
  input: string;
  /** For code-output, the arguments. For code-input, the output. For logic, what the task is. */
  given?: string;
  /** Each accepted answer. For code-input, one of the inputs that work. */
  target: string[];
  /** A right chain, cut as the wrong ones are. Null where the source has none. */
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

/** A worked solution up to its last `####` line, as the paper cuts it, and that line's answer. */
export function splitAtClosing(
  solution: string,
  mark = '\n####',
): { text: string; answer: string } {
  const at = solution.lastIndexOf(mark);
  if (at < 0) return { text: solution, answer: '' };
  const [answer] = solution.slice(at + mark.length).split('\n', 1);
  return { text: solution.slice(0, at), answer: answer.trim() };
}
