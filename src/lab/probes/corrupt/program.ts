import type { Random } from '../../../engine/random.ts';
import type { Lexeme } from '../../../reflection/checks/arithmetic/lexer.ts';
import type { WrongChain } from '../problem.ts';
import {
  APPLY,
  changesFor,
  faulty,
  firstChainOfEach,
  tidy,
  unmark,
  type Change,
  type Operator,
} from './changes.ts';

/** A number from the question, the first step's first number again, or an earlier step's result. */
type Operand = number | 'start' | { resultOf: number };

/** The sentence holds a # where the sum goes, and must still read well if the step before is left out. */
export type Step = [sentence: string, left: Operand, operator: Operator, right: Operand];

export interface Working {
  text: string;
  /** One for each step. The last is the answer. */
  results: number[];
}

/** Writes the solution a sentence a line. With a change, the text has the mistake marked `faulty`. */
export function work(steps: Step[], change?: Change): Working {
  const results: number[] = [];
  const lines: string[] = [];
  const factor = change?.kind === 'wrong starting number' ? change.factor : 1;
  const start = tidy(Number(steps[0][1]) * factor);
  const valueOf = (operand: Operand): number => valueIn(operand, results, start);
  // A step that is left out shows where its result is first missed.
  let missing: number | null = null;
  const written = (operand: Operand): string => {
    if (typeof operand !== 'object' || operand.resultOf !== missing) return `${valueOf(operand)}`;
    missing = null;
    return faulty(valueOf(operand));
  };

  steps.forEach(([sentence, first, operator, right], step) => {
    const left = step === 0 ? 'start' : first;
    const here = change?.step === step ? change : undefined;
    if (here?.kind === 'omitted step') {
      const kept = valueOf(typeof right === 'object' && typeof left !== 'object' ? right : left);
      results.push(kept);
      if (step < steps.length - 1) missing = step;
      else lines.push(sentence.replace('#', faulty(kept)));
      return;
    }
    const opening = here?.kind === 'wrong starting number' ? faulty(valueOf(left)) : written(left);
    let sum = `${opening} ${operator} ${written(right)}`;
    let result = APPLY[operator](valueOf(left), valueOf(right));
    if (here?.kind === 'needless step') {
      sum += ` ${faulty(`${here.operator} ${here.value}`)}`;
      result = APPLY[here.operator](result, here.value);
    }
    const isSlip = here?.kind === 'arithmetic slip';
    result = tidy(isSlip ? result + here.by : result);
    results.push(result);
    lines.push(sentence.replace('#', `${sum} = ${isSlip ? faulty(result) : result}`));
  });
  return { text: lines.join('\n'), results };
}

/** A chain for each kind of mistake at each step, where some change gives a sensible wrong answer. */
export function corruptProgram(
  steps: Step[],
  isSensible: (working: Working) => boolean,
  random: Random,
): WrongChain[] {
  const { results } = work(steps);
  const start = Number(steps[0][1]);
  const facts = steps.map(([, left, operator, right], step) => ({
    operands: [left, right].map((operand) => valueIn(operand, results, start)),
    result: results[step],
    adds: operator === '+' || operator === '-',
  }));
  const givens = steps.flatMap((step) => step.filter((part) => typeof part === 'number'));
  return firstChainOfEach(changesFor(facts, givens, start, random), (change) => {
    const working = work(steps, change);
    const answer = working.results.at(-1);
    if (answer === results.at(-1) || !isSensible(working)) return null;
    const { kind, step } = change;
    return unmark(working.text, `${answer}`, { kind, step, steps: steps.length });
  });
}

function valueIn(operand: Operand, results: number[], start: number): number {
  if (operand === 'start') return start;
  return typeof operand === 'number' ? operand : results[operand.resultOf];
}

const SENTENCES: Record<Operator, string> = {
  '+': 'Adding gives #.',
  '-': 'Subtracting gives #.',
  '*': 'Multiplying gives #.',
  '/': 'Dividing gives #.',
};

export const CONCLUSION = 'So the answer is #.';

/** One step for each operation, in the order of working. Null unless it is all + - * / and brackets. */
export function stepsOf(lexemes: Lexeme[]): Step[] | null {
  const steps: Step[] = [];
  let next = 0;

  function operand(): Operand | null {
    const lexeme = lexemes.at(next++);
    if (lexeme?.kind === 'number') return lexeme.percent ? lexeme.value / 100 : lexeme.value;
    if (lexeme?.kind !== 'open') return null;
    const inner = sum();
    return lexemes.at(next++)?.kind === 'close' ? inner : null;
  }

  function series(operators: Operator[], part: () => Operand | null): Operand | null {
    for (let left = part(); left !== null; left = { resultOf: steps.length - 1 }) {
      const lexeme = lexemes.at(next);
      const operator = operators.find(
        (each) => lexeme?.kind === 'operator' && lexeme.operator === each,
      );
      if (!operator) return left;
      next++;
      const right = part();
      if (right === null) break;
      steps.push([SENTENCES[operator], left, operator, right]);
    }
    return null;
  }

  const sum = (): Operand | null => series(['+', '-'], () => series(['*', '/'], operand));
  if (sum() === null || next !== lexemes.length) return null;
  if (steps.length > 0) steps[steps.length - 1][0] = CONCLUSION;
  return steps;
}
