// Plants a mistake in a worked solution that someone else wrote, and carries it through the later
// steps.
import { createRandom, deriveSeed } from '../../../engine/random.ts';
import { operatorsIn } from '../../../reflection/checks/arithmetic/expression.ts';
import type { Span } from '../../../reflection/text/words.ts';
import { splitAtClosing, type WrongChain } from '../problem.ts';
import {
  APPLY,
  changesFor,
  firstChainOfEach,
  isPlausible,
  roundFloat,
  type Change,
} from './changes.ts';
import {
  contains,
  findNumerals,
  readSolution,
  valueOf,
  writeLike,
  type Mentions,
  type Numeral,
  type Side,
  type Solution,
} from './solution.ts';

interface Edit extends Span {
  text: string;
  /** Text to insert before `text` that is not part of the mistake. */
  lead?: string;
}

/** What a change does at its own step. */
interface Effect {
  result: number;
  edits: Edit[];
  /**
   * The start of the edit that shows the mistake. By default it is the wrong number's first
   * mention.
   */
  faultAt?: number;
}

/** The new value of each changed numeral, by its offset. */
type Changed = Map<number, number>;

// After these words, a bare number would give the omission away.
const ANNOUNCES_CALCULATION = /\b(?:add|subtract|multipl|divid|because|perform)/i;

const MAX_CHARACTERS = 10_000;

/**
 * Plants each kind of mistake at each step of a worked solution, with or without calculator notes,
 * wherever it can be carried through soundly to a wrong answer.
 */
export function corruptSolution(question: string, solution: string, seed: number): WrongChain[] {
  if (Math.max(question.length, solution.length) > MAX_CHARACTERS) return [];
  const chain = splitAtClosing(solution).text;
  const read = readSolution(question, chain);
  if (!read) return [];
  const [gold] = findNumerals(solution.slice(chain.length));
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

/**
 * Applies the change and recomputes the later steps. Returns null if that cannot be done soundly.
 */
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
    renumber(opening, roundFloat(opening[0].value * change.factor));
  }
  const effect = effectOf(solution, change, changed);
  if (!effect) return null;
  let answer = NaN;
  for (const [index, { sides, result, mentions }] of steps.entries()) {
    answer = index === change.step ? effect.result : commonValue(sides, changed);
    if (answer === result.value) continue;
    if (!isPlausible(result.value, answer) || !renumber(mentions, answer)) return null;
  }
  if (answer === steps.at(-1)!.result.value) return null;

  const kept = renumbered.filter((edit) => !effect.edits.some((cut) => contains(cut, edit)));
  const edits = [...effect.edits, ...kept].sort((a, b) => a.start - b.start);
  const corrupted = change.kind === 'wrong starting number' ? opening : steps[change.step].mentions;
  const hidden = [...solution.notes, ...effect.edits];
  const faultAt =
    effect.faultAt ??
    corrupted?.find((figure) => !hidden.some((span) => contains(span, figure)))?.start;
  const fault = edits.find(({ start }) => start === faultAt);
  if (!fault || edits[0].start < solution.opaqueUntil) return null;
  const before = applyEdits(text.slice(0, fault.start), edits.slice(0, edits.indexOf(fault)));
  const start = before.length + (fault.lead?.length ?? 0);
  const { kind, step } = change;
  return {
    text: applyEdits(text, edits),
    answer: `${answer}`,
    mistake: { kind, step, steps: steps.length, start, end: start + fault.text.length },
  };
}

function effectOf(solution: Solution, change: Change, changed: Changed): Effect | null {
  const { sides, result } = solution.steps[change.step];
  switch (change.kind) {
    case 'wrong starting number':
      return { result: commonValue(sides, changed), edits: [] };
    case 'arithmetic slip':
      return { result: roundFloat(result.value + change.by), edits: [], faultAt: result.start };
    case 'needless step': {
      if (sides[0].inNote) return null;
      const { operator, value } = change;
      const edits = sides.map(({ start, end }) => {
        const space = /[-+*/×÷−–x] /.test(solution.text.slice(start, end)) ? ' ' : '';
        return { start: end, end, lead: space, text: `${operator}${space}${value}` };
      });
      return {
        result: roundFloat(APPLY[operator](result.value, value)),
        edits,
        faultAt: sides[0].end,
      };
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
  return { result: commonValue(shorter, new Map()), edits, faultAt: sides[0].start };
}

/**
 * Deletes an earlier step's line. The last step keeps its sentence, which then states an operand.
 */
function withoutStep({ text, steps }: Solution, index: number): Effect | null {
  const { sides, result, line, mentions } = steps[index];
  const { start, operands, inNote } = sides[0];
  const isDerived = (operand: Numeral): boolean =>
    steps.slice(0, index).some((earlier) => earlier.result.value === operand.value);
  const { value } = operands.find(isDerived) ?? operands.toSorted((a, b) => b.value - a.value)[0];
  if (index < steps.length - 1) {
    const isAlone = steps.filter((step) => step.line.start === line.start).length === 1;
    return isAlone ? { result: value, edits: [{ ...line, end: line.end + 1, text: '' }] } : null;
  }
  const lead = text.slice(line.start, start);
  const standsAlone = /[a-z]/i.test(lead) && !ANNOUNCES_CALCULATION.test(lead);
  if (inNote || !standsAlone || mentions?.some((figure) => figure.start < start)) return null;
  const shown = text.slice(result.start, result.end);
  const currency = /[$€£]$/.test(lead)
    ? ''
    : (/[$€£]/.exec(text.slice(sides[0].end, result.start))?.[0] ?? '');
  const edit = { start, end: result.end, lead: currency, text: writeLike(shown, value) };
  return { result: value, edits: [edit], faultAt: start };
}

/** Returns NaN if a calculation and its calculator note no longer have the same value. */
function commonValue(sides: Side[], changed: Changed): number {
  const [value, ...others] = sides.map(({ lexemes }) => valueOf(lexemes, changed));
  return others.every((other) => other === value) ? value : NaN;
}

function applyEdits(text: string, edits: Edit[]): string {
  let [result, from] = ['', 0];
  for (const { start, end, lead = '', text: replacement } of edits) {
    result += text.slice(from, start) + lead + replacement;
    from = end;
  }
  return result + text.slice(from);
}
