// Writes right and wrong chains from a list of arithmetic steps, which a story or an equation
// gives.
import { createRandom, deriveSeed, type Random } from '../../../engine/random.ts';
import { quantitiesIn } from '../../../reflection/checks/arithmetic/expression.ts';
import { lex, type Lexeme } from '../../../reflection/checks/arithmetic/lexer.ts';
import type { WrongChain } from '../problem.ts';
import {
  APPLY,
  changesFor,
  firstChainOfEach,
  isPlausible,
  markMistake,
  roundFloat,
  toWrongChain,
  type Change,
  type Operator,
} from './changes.ts';

/** A number from the question, the first step's first number again, or an earlier step's result. */
type Operand = number | 'start' | { resultOf: number };

/**
 * The sentence has a # where the calculation goes. It must read well without the step before it.
 */
export type Step = [sentence: string, left: Operand, operator: Operator, right: Operand];

export interface WrittenSolution {
  text: string;
  /** The result of each step. The last is the answer. */
  results: number[];
}

/** Writes one sentence a line. With a change, `markMistake` brackets the mistake in the text. */
export function writeSolution(steps: Step[], change?: Change): WrittenSolution {
  const results: number[] = [];
  const lines: string[] = [];
  const factor = change?.kind === 'wrong starting number' ? change.factor : 1;
  const start = roundFloat(Number(steps[0][1]) * factor);
  const valueOf = (operand: Operand): number => valueIn(operand, results, start);
  // An omitted step is marked where its result is first needed.
  let missing: number | null = null;
  const written = (operand: Operand): string => {
    if (typeof operand !== 'object' || operand.resultOf !== missing) return `${valueOf(operand)}`;
    missing = null;
    return markMistake(valueOf(operand));
  };

  steps.forEach(([sentence, first, operator, right], step) => {
    const left = step === 0 ? 'start' : first;
    const here = change?.step === step ? change : undefined;
    if (here?.kind === 'omitted step') {
      const kept = valueOf(typeof right === 'object' && typeof left !== 'object' ? right : left);
      results.push(kept);
      if (step < steps.length - 1) missing = step;
      else lines.push(sentence.replace('#', markMistake(kept)));
      return;
    }
    const opening =
      here?.kind === 'wrong starting number' ? markMistake(valueOf(left)) : written(left);
    let sum = `${opening} ${operator} ${written(right)}`;
    let result = APPLY[operator](valueOf(left), valueOf(right));
    if (here?.kind === 'needless step') {
      sum += ` ${markMistake(`${here.operator} ${here.value}`)}`;
      result = APPLY[here.operator](result, here.value);
    }
    const isSlip = here?.kind === 'arithmetic slip';
    result = roundFloat(isSlip ? result + here.by : result);
    results.push(result);
    lines.push(sentence.replace('#', `${sum} = ${isSlip ? markMistake(result) : result}`));
  });
  return { text: lines.join('\n'), results };
}

/**
 * Returns a chain for each kind of mistake at each step, if some change gives a sensible answer.
 */
export function corruptProgram(
  steps: Step[],
  isSensible: (solution: WrittenSolution) => boolean,
  random: Random,
): WrongChain[] {
  const { results } = writeSolution(steps);
  const start = Number(steps[0][1]);
  const facts = steps.map(([, left, operator, right], step) => ({
    operands: [left, right].map((operand) => valueIn(operand, results, start)),
    result: results[step],
    adds: operator === '+' || operator === '-',
  }));
  const givens = steps.flatMap((step) => step.filter((part) => typeof part === 'number'));
  return firstChainOfEach(changesFor(facts, givens, start, random), (change) => {
    const solution = writeSolution(steps, change);
    const answer = solution.results.at(-1);
    if (answer === results.at(-1) || !isSensible(solution)) return null;
    const { kind, step } = change;
    return toWrongChain(solution.text, `${answer}`, { kind, step, steps: steps.length });
  });
}

function valueIn(operand: Operand, results: number[], start: number): number {
  if (operand === 'start') return start;
  return typeof operand === 'number' ? operand : results[operand.resultOf];
}

const MAX_EQUATION_CHARACTERS = 500;

const SENTENCES: Record<Operator, string> = {
  '+': 'Adding gives #.',
  '-': 'Subtracting gives #.',
  '*': 'Multiplying gives #.',
  '/': 'Dividing gives #.',
};

const CONCLUSION = 'So the answer is #.';

/**
 * Parses an expression into steps in evaluation order. Returns null unless it is all + - * / and
 * brackets.
 */
function parseSteps(lexemes: Lexeme[]): Step[] | null {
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

/**
 * Writes the chains for a question with an equation. Returns null if that does not give the answer.
 */
export function problemFromEquation(
  question: string,
  equation: string,
  answer: string,
  seed: number,
): { clean: string; wrongChains: WrongChain[] } | null {
  if (equation.length > MAX_EQUATION_CHARACTERS) return null;
  const lexemes = lex(equation);
  const steps = parseSteps(lexemes);
  if (!steps) return null;
  const gold = parseFloat(answer.replace(/[$,]/g, ''));
  if (steps.length === 0) {
    const clean = CONCLUSION.replace('#', `${gold}`);
    return quantitiesIn(lexemes)[0].value === gold ? { clean, wrongChains: [] } : null;
  }
  const { text, results } = writeSolution(steps);
  if (results.at(-1) !== gold || !results.every(Number.isFinite)) return null;
  const wrongChains = corruptProgram(
    steps,
    (solution) => solution.results.every((result, step) => isPlausible(results[step], result)),
    createRandom(deriveSeed(seed, question)),
  );
  return { clean: text, wrongChains };
}
