import {
  evaluate,
  quantitiesIn,
  STRICT,
} from '../../../reflection/checks/arithmetic/expression.ts';
import { CALCULATOR_NOTE, lex, type Lexeme } from '../../../reflection/checks/arithmetic/lexer.ts';
import { findSums } from '../../../reflection/checks/arithmetic/equations.ts';
import { tidy } from './changes.ts';
import { holds, type Figure, type Span } from './figures.ts';

/** The left side of a sum. Its span ends before the equals sign, and any space before that. */
export interface Side extends Span {
  lexemes: Lexeme[];
  operands: Figure[];
  inNote: boolean;
}

/** One right sum of a written solution. */
export interface WrittenStep {
  /** As the reader sees it, as its calculator note has it, or both in that order. */
  sides: Side[];
  /** The one that the reader sees. */
  result: Figure;
  line: Span;
}

const EQUALS = /=|(?:, which )?\b(?:is|equals|gives|makes)\b/;

/** The sums that come out exactly, in the order of the text. */
export function findSteps(text: string, figures: Figure[]): WrittenStep[] {
  const figureAt = new Map(figures.map((figure) => [figure.start, figure]));
  const steps = new Map<Figure, WrittenStep>();

  function add(lexemes: Lexeme[], equalsAt: number, resultAt: number, inNote: boolean): void {
    const result = figureAt.get(resultAt);
    if (!result || lexemes.length < 3 || valueOf(lexemes) !== result.value) return;
    const quantities = quantitiesIn(lexemes);
    const operands = quantities.flatMap(({ start, value }) => {
      const figure = figureAt.get(start);
      return figure?.value === value ? figure : [];
    });
    if (operands.length < quantities.length) return;
    const [start, end] = [lexemes[0].start, text.slice(0, equalsAt).trimEnd().length];
    const line = lineAround(text, result.start);
    if (!holds(line, { start, end })) return;
    const sides = [...(steps.get(result)?.sides ?? []), { start, end, lexemes, operands, inNote }];
    steps.set(result, { sides, result, line });
  }

  // The checker of sums does not look inside calculator notes, and nor does this search.
  const shown = text.replace(CALCULATOR_NOTE, (note) => ' '.repeat(note.length));
  for (const { working, result, onward } of findSums(text)) {
    const { end } = quantitiesIn(working).at(-1)!;
    const gap = shown.slice(end, result.start).search(EQUALS);
    if (!onward && gap >= 0) add(working, end + gap, result.start, false);
  }
  for (const { index, 0: note, 1: inside } of text.matchAll(CALCULATOR_NOTE)) {
    const [left] = inside.split('=');
    const offset = index + '<<'.length;
    const lexemes = lex(left).map((lexeme) => ({ ...lexeme, start: lexeme.start + offset }));
    add(lexemes, offset + left.length, index + note.length, true);
  }
  return [...steps.values()].sort((a, b) => a.result.start - b.result.start);
}

/** The value of a sum, with other values for the numbers that start at some offsets. */
export function valueOf(lexemes: Lexeme[], changed?: Map<number, number>): number {
  const current = lexemes.map((lexeme) =>
    lexeme.kind === 'number'
      ? { ...lexeme, value: changed?.get(lexeme.start) ?? lexeme.value }
      : lexeme,
  );
  return tidy(evaluate(current, STRICT));
}

function lineAround(text: string, at: number): Span {
  const end = text.indexOf('\n', at);
  return { start: text.lastIndexOf('\n', at) + 1, end: end < 0 ? text.length : end };
}
