import type { Random } from '../../../engine/random.ts';
import { faulty, firstChainOfEach, unmark } from '../corrupt/changes.ts';
import type { Maker } from './generator.ts';

/** A puzzle that is solved by taking its facts in turn, each of which changes a state. */
export interface Puzzle<State, Fact> {
  /** What the task is, in a sentence. */
  given: string;
  input: string;
  /** The chain's first line, which tells of the start. */
  opening?: string;
  start: State;
  facts: Fact[];
  apply(state: State, fact: Fact): State;
  /** A line of the chain is "`restate`, so `describe`." */
  restate(fact: Fact, before: State): string;
  describe(after: State, fact: Fact): string;
  /** What a careless reader may take the fact for. */
  misreadings(fact: Fact): Fact[];
  /** What a careless thinker may draw from it. */
  blunders(before: State, fact: Fact, after: State): State[];
  /** Whether the chain still reads well with a line left out. */
  canOmit: boolean;
  answer(state: State): string;
  /** Answers of the right sort, for a conclusion that does not follow. */
  options: readonly string[];
}

/** Sets a puzzle with so many facts. */
export type Setter = (size: number) => Maker;

type Lapse<State, Fact> = { step: number } & (
  | { kind: 'misread fact'; fact: Fact }
  | { kind: 'faulty inference'; state: State }
  | { kind: 'omitted step' }
  | { kind: 'wrong conclusion'; answer: string }
);

export function setter<State, Fact>(
  draw: (random: Random, size: number) => Puzzle<State, Fact> | null,
): Setter {
  return (size) => (random) => {
    const puzzle = draw(random, size);
    if (!puzzle) return null;
    const { text: clean, answer: gold } = reason(puzzle);
    const wrongChains = firstChainOfEach(lapsesOf(puzzle).map(random.shuffled), (lapse) => {
      const { text, answer } = reason(puzzle, lapse);
      const { kind, step } = lapse;
      return answer === gold ? null : unmark(text, answer, { kind, step, steps: size });
    });
    // A wrong conclusion can always be planted; a puzzle must allow a mistake on the way as well.
    if (wrongChains.length < 2) return null;
    return { given: puzzle.given, input: puzzle.input, target: [gold], clean, wrongChains };
  };
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

const LIST = new Intl.ListFormat('en-GB');

export function listOf(parts: string[]): string {
  return LIST.format(parts);
}

export function sentences(clauses: string[]): string {
  return clauses.map((clause) => `${clause}.`).join(' ');
}

/** For each kind of mistake at each step, the ways to make it. */
function lapsesOf<State, Fact>(puzzle: Puzzle<State, Fact>): Lapse<State, Fact>[][] {
  const lapses: Lapse<State, Fact>[][] = [];
  let before = puzzle.start;
  puzzle.facts.forEach((read, step) => {
    const after = puzzle.apply(before, read);
    lapses.push(
      puzzle.misreadings(read).map((fact) => ({ kind: 'misread fact', step, fact })),
      puzzle
        .blunders(before, read, after)
        .map((state) => ({ kind: 'faulty inference', step, state })),
      puzzle.canOmit ? [{ kind: 'omitted step', step }] : [],
    );
    before = after;
  });
  const step = puzzle.facts.length - 1;
  return [...lapses, puzzle.options.map((answer) => ({ kind: 'wrong conclusion', step, answer }))];
}

function reason<State, Fact>(
  puzzle: Puzzle<State, Fact>,
  lapse?: Lapse<State, Fact>,
): { text: string; answer: string } {
  const lines = puzzle.opening ? [puzzle.opening] : [];
  const markIf = (isFaulty: boolean, text: string): string => (isFaulty ? faulty(text) : text);
  const followsOmission = (step: number): boolean =>
    lapse?.kind === 'omitted step' && lapse.step === step - 1;
  let state = puzzle.start;
  puzzle.facts.forEach((read, step) => {
    const here = lapse?.step === step ? lapse : undefined;
    if (here?.kind === 'omitted step') return;
    const fact = here?.kind === 'misread fact' ? here.fact : read;
    const cause = markIf(here?.kind === 'misread fact', puzzle.restate(fact, state));
    state = here?.kind === 'faulty inference' ? here.state : puzzle.apply(state, fact);
    const isFaulty = here?.kind === 'faulty inference' || followsOmission(step);
    lines.push(`${cause}, so ${markIf(isFaulty, puzzle.describe(state, fact))}.`);
  });
  const answer = lapse?.kind === 'wrong conclusion' ? lapse.answer : puzzle.answer(state);
  const isFaulty = lapse?.kind === 'wrong conclusion' || followsOmission(puzzle.facts.length);
  lines.push(`So the answer is ${markIf(isFaulty, answer)}.`);
  return { text: lines.join('\n'), answer };
}
