import { operatorsIn, quantitiesIn } from '../../../reflection/checks/arithmetic/expression.ts';
import { lex } from '../../../reflection/checks/arithmetic/lexer.ts';
import { createRandom, deriveSeed } from '../../../engine/random.ts';
import { splitAtClosing } from '../closing.ts';
import type { WrongChain } from '../problem.ts';
import { changesFor, firstChainOfEach, passesFor } from './changes.ts';
import { CONCLUSION, stepsOf } from './equation.ts';
import { figuresIn } from './figures.ts';
import { corruptProgram, work } from './program.ts';
import { rewrite } from './rewrite.ts';
import { readSolution } from './solution.ts';

const MOST_CHARACTERS = 10_000;
const MOST_EQUATION_CHARACTERS = 500;

/**
 * Plants each kind of mistake at each step of a worked solution, with or without calculator notes,
 * wherever it can be carried through soundly to a wrong answer.
 */
export function corruptSolution(question: string, solution: string, seed: number): WrongChain[] {
  if (Math.max(question.length, solution.length) > MOST_CHARACTERS) return [];
  const chain = splitAtClosing(solution).text;
  const read = readSolution(question, chain);
  if (!read) return [];
  const [gold] = figuresIn(solution.slice(chain.length));
  if (gold && gold.value !== read.steps.at(-1)!.result.value) return [];
  const facts = read.steps.map(({ sides, result }) => ({
    operands: sides[0].operands.map(({ value }) => value),
    result: result.value,
    adds: sides.some(({ lexemes }) => operatorsIn(lexemes).some((each) => '+-'.includes(each))),
  }));
  const used = facts
    .flatMap(({ operands }) => operands)
    .filter((value) => read.givens.includes(value));
  const random = createRandom(deriveSeed(seed, question));
  const changes = changesFor(facts, used, read.opening?.[0].value ?? 0, random);
  return firstChainOfEach(changes, (change) => rewrite(read, change));
}

/** Writes the chains for a question that comes with an equation. Null unless that gives the answer. */
export function problemFromEquation(
  question: string,
  equation: string,
  answer: string,
  seed: number,
): { clean: string; wrongChains: WrongChain[] } | null {
  if (equation.length > MOST_EQUATION_CHARACTERS) return null;
  const lexemes = lex(equation);
  const steps = stepsOf(lexemes);
  if (!steps) return null;
  const gold = parseFloat(answer.replace(/[$,]/g, ''));
  if (steps.length === 0) {
    const clean = CONCLUSION.replace('#', `${gold}`);
    return quantitiesIn(lexemes)[0].value === gold ? { clean, wrongChains: [] } : null;
  }
  const { text, results } = work(steps);
  if (results.at(-1) !== gold || !results.every(Number.isFinite)) return null;
  const wrongChains = corruptProgram(
    steps,
    (working) => working.results.every((result, step) => passesFor(results[step], result)),
    createRandom(deriveSeed(seed, question)),
  );
  return { clean: text, wrongChains };
}
