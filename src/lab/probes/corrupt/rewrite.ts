import { createRandom, deriveSeed } from '../../../engine/random.ts';
import { operatorsIn, quantitiesIn } from '../../../reflection/checks/arithmetic/expression.ts';
import { lex } from '../../../reflection/checks/arithmetic/lexer.ts';
import type { Span } from '../../../reflection/text/words.ts';
import { splitAtClosing, type WrongChain } from '../problem.ts';
import { APPLY, changesFor, firstChainOfEach, passesFor, tidy, type Change } from './changes.ts';
import { CONCLUSION, corruptProgram, stepsOf, work } from './program.ts';
import {
  figuresIn,
  holds,
  readSolution,
  valueOf,
  writeLike,
  type Figure,
  type Mentions,
  type Side,
  type Solution,
} from './solution.ts';

interface Edit extends Span {
  text: string;
  /** What stands before `text` but is no part of the mistake. */
  lead?: string;
}

/** What a change does at its own step. */
interface Effect {
  result: number;
  edits: Edit[];
  /** Where the edit that shows the mistake starts. Unset, it is where the spoilt number is first seen. */
  faultAt?: number;
}

/** The new value of each figure that has one, by its offset. */
type Changed = Map<number, number>;

// After these words, a bare number would give the omission away.
const PROMISES_A_SUM = /\b(?:add|subtract|multipl|divid|because|perform)/i;

/** Makes the change and carries it through. Null where that cannot be done soundly. */
export function rewrite(solution: Solution, change: Change): WrongChain | null {
  const { text, steps, opening } = solution;
  const changed: Changed = new Map();
  const renumbered: Edit[] = [];
  function renumber(mentions: Mentions, value: number): boolean {
    for (const { start, end } of mentions ?? []) {
      changed.set(start, value);
      renumbered.push({ start, end, text: writeLike(text.slice(start, end), value) });
    }
    return mentions !== null;
  }

  if (change.kind === 'wrong starting number') {
    if (!opening) return null;
    renumber(opening, tidy(opening[0].value * change.factor));
  }
  const effect = effectOf(solution, change, changed);
  if (!effect) return null;
  let answer = NaN;
  for (const [index, { sides, result, mentions }] of steps.entries()) {
    answer = index === change.step ? effect.result : agreedValue(sides, changed);
    if (answer === result.value) continue;
    if (!passesFor(result.value, answer) || !renumber(mentions, answer)) return null;
  }
  if (answer === steps.at(-1)!.result.value) return null;

  const kept = renumbered.filter((edit) => !effect.edits.some((cut) => holds(cut, edit)));
  const edits = [...effect.edits, ...kept].sort((a, b) => a.start - b.start);
  const spoilt = change.kind === 'wrong starting number' ? opening : steps[change.step].mentions;
  const hidden = [...solution.notes, ...effect.edits];
  const faultAt =
    effect.faultAt ?? spoilt?.find((figure) => !hidden.some((span) => holds(span, figure)))?.start;
  const fault = edits.find(({ start }) => start === faultAt);
  if (!fault || edits[0].start < solution.opaqueUntil) return null;
  const before = edited(text.slice(0, fault.start), edits.slice(0, edits.indexOf(fault)));
  const start = before.length + (fault.lead?.length ?? 0);
  const { kind, step } = change;
  return {
    text: edited(text, edits),
    answer: `${answer}`,
    mistake: { kind, step, steps: steps.length, start, end: start + fault.text.length },
  };
}

function effectOf(solution: Solution, change: Change, changed: Changed): Effect | null {
  const { sides, result } = solution.steps[change.step];
  switch (change.kind) {
    case 'wrong starting number':
      return { result: agreedValue(sides, changed), edits: [] };
    case 'arithmetic slip':
      return { result: tidy(result.value + change.by), edits: [], faultAt: result.start };
    case 'needless step': {
      if (sides[0].inNote) return null;
      const { operator, value } = change;
      const edits = sides.map(({ start, end }) => {
        const space = /[-+*/×÷−–x] /.test(solution.text.slice(start, end)) ? ' ' : '';
        return { start: end, end, lead: space, text: `${operator}${space}${value}` };
      });
      return { result: tidy(APPLY[operator](result.value, value)), edits, faultAt: sides[0].end };
    }
    case 'omitted step':
      return sides[0].operands.length > 2
        ? withoutLastTerm(solution.text, sides)
        : withoutStep(solution, change.step);
  }
}

/** 5 + 3 + 4 becomes 5 + 3, and what is left of the sum is the mistake. */
function withoutLastTerm(text: string, sides: Side[]): Effect | null {
  const isFlat = ({ lexemes }: Side): boolean =>
    lexemes.every(({ kind }) => kind === 'number' || kind === 'operator');
  if (sides[0].inNote || !sides.every(isFlat)) return null;
  const shorter = sides.map((side) => ({ ...side, lexemes: side.lexemes.slice(0, -2) }));
  const edits = sides.map(({ start, end, lexemes }) => ({
    start,
    end,
    text: text.slice(start, lexemes.at(-2)!.start).trimEnd(),
  }));
  return { result: agreedValue(shorter, new Map()), edits, faultAt: sides[0].start };
}

/** An earlier step loses its line. The last keeps its sentence, which states an operand instead. */
function withoutStep({ text, steps }: Solution, index: number): Effect | null {
  const { sides, result, line, mentions } = steps[index];
  const { start, operands, inNote } = sides[0];
  const isDerived = (operand: Figure): boolean =>
    steps.slice(0, index).some((earlier) => earlier.result.value === operand.value);
  const { value } = operands.find(isDerived) ?? operands.toSorted((a, b) => b.value - a.value)[0];
  if (index < steps.length - 1) {
    const isAlone = steps.filter((step) => step.line.start === line.start).length === 1;
    return isAlone ? { result: value, edits: [{ ...line, end: line.end + 1, text: '' }] } : null;
  }
  const lead = text.slice(line.start, start);
  const standsAlone = /[a-z]/i.test(lead) && !PROMISES_A_SUM.test(lead);
  if (inNote || !standsAlone || mentions?.some((figure) => figure.start < start)) return null;
  const shown = text.slice(result.start, result.end);
  const currency = /[$€£]$/.test(lead)
    ? ''
    : (/[$€£]/.exec(text.slice(sides[0].end, result.start))?.[0] ?? '');
  const edit = { start, end: result.end, lead: currency, text: writeLike(shown, value) };
  return { result: value, edits: [edit], faultAt: start };
}

/** NaN where a sum and its calculator note no longer come to the same. */
function agreedValue(sides: Side[], changed: Changed): number {
  const [value, ...others] = sides.map(({ lexemes }) => valueOf(lexemes, changed));
  return others.every((other) => other === value) ? value : NaN;
}

function edited(text: string, edits: Edit[]): string {
  let [result, from] = ['', 0];
  for (const { start, end, lead = '', text: replacement } of edits) {
    result += text.slice(from, start) + lead + replacement;
    from = end;
  }
  return result + text.slice(from);
}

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
