import type { Random } from '../../../engine/random.ts';
import { firstChainOfEach, markMistake, toWrongChain } from '../corrupt/changes.ts';
import type { ProblemTemplate } from './generator.ts';

/** A puzzle that is solved by taking its facts in turn, each of which changes a state. */
interface Puzzle<State, Fact> {
  /** The task's description, in a sentence. */
  given: string;
  input: string;
  /** The chain's first line, which describes the starting state. */
  opening?: string;
  start: State;
  facts: Fact[];
  apply(state: State, fact: Fact): State;
  /** A line of the chain is "`restate`, so `describe`." */
  restate(fact: Fact, before: State): string;
  describe(after: State, fact: Fact): string;
  /** The facts that a careless reader might see instead. */
  misreadings(fact: Fact): Fact[];
  /** The wrong states that might be inferred from the fact. */
  wrongInferences(before: State, fact: Fact, after: State): State[];
  /** Whether the chain still reads well with a line left out. */
  canOmit: boolean;
  answer(state: State): string;
  /** Plausible answers, for a conclusion that does not follow. */
  options: readonly string[];
}

/** Returns the template for a puzzle with `size` facts. */
type PuzzleTemplate = (size: number) => ProblemTemplate;

type Fault<State, Fact> = { step: number } & (
  | { kind: 'misread fact'; fact: Fact }
  | { kind: 'faulty inference'; state: State }
  | { kind: 'omitted step' }
  | { kind: 'wrong conclusion'; answer: string }
);

export function puzzleTemplate<State, Fact>(
  draw: (random: Random, size: number) => Puzzle<State, Fact> | null,
): PuzzleTemplate {
  return (size) => (random) => {
    const puzzle = draw(random, size);
    if (!puzzle) return null;
    const { text: clean, answer: gold } = writeChain(puzzle);
    const wrongChains = firstChainOfEach(faultsOf(puzzle).map(random.shuffled), (fault) => {
      const { text, answer } = writeChain(puzzle, fault);
      const { kind, step } = fault;
      return answer === gold ? null : toWrongChain(text, answer, { kind, step, steps: size });
    });
    // A wrong conclusion can always be planted; a puzzle must allow a mistake on the way as well.
    if (wrongChains.length < 2) return null;
    return { given: puzzle.given, input: puzzle.input, target: [gold], clean, wrongChains };
  };
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function sentences(clauses: string[]): string {
  return clauses.map((clause) => `${clause}.`).join(' ');
}

/** Returns a group of faults for each kind of mistake at each step. */
function faultsOf<State, Fact>(puzzle: Puzzle<State, Fact>): Fault<State, Fact>[][] {
  const faults: Fault<State, Fact>[][] = [];
  let before = puzzle.start;
  puzzle.facts.forEach((read, step) => {
    const after = puzzle.apply(before, read);
    faults.push(
      puzzle.misreadings(read).map((fact) => ({ kind: 'misread fact', step, fact })),
      puzzle
        .wrongInferences(before, read, after)
        .map((state) => ({ kind: 'faulty inference', step, state })),
      puzzle.canOmit ? [{ kind: 'omitted step', step }] : [],
    );
    before = after;
  });
  const step = puzzle.facts.length - 1;
  return [...faults, puzzle.options.map((answer) => ({ kind: 'wrong conclusion', step, answer }))];
}

function writeChain<State, Fact>(
  puzzle: Puzzle<State, Fact>,
  fault?: Fault<State, Fact>,
): { text: string; answer: string } {
  const lines = puzzle.opening ? [puzzle.opening] : [];
  const markIf = (isFaulty: boolean, text: string): string => (isFaulty ? markMistake(text) : text);
  const followsOmission = (step: number): boolean =>
    fault?.kind === 'omitted step' && fault.step === step - 1;
  let state = puzzle.start;
  puzzle.facts.forEach((read, step) => {
    const here = fault?.step === step ? fault : undefined;
    if (here?.kind === 'omitted step') return;
    const fact = here?.kind === 'misread fact' ? here.fact : read;
    const cause = markIf(here?.kind === 'misread fact', puzzle.restate(fact, state));
    state = here?.kind === 'faulty inference' ? here.state : puzzle.apply(state, fact);
    const isFaulty = here?.kind === 'faulty inference' || followsOmission(step);
    lines.push(`${cause}, so ${markIf(isFaulty, puzzle.describe(state, fact))}.`);
  });
  const answer = fault?.kind === 'wrong conclusion' ? fault.answer : puzzle.answer(state);
  const isFaulty = fault?.kind === 'wrong conclusion' || followsOmission(puzzle.facts.length);
  lines.push(`So the answer is ${markIf(isFaulty, answer)}.`);
  return { text: lines.join('\n'), answer };
}
