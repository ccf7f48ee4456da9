import type { Lexeme } from '../../../reflection/checks/arithmetic/lexer.ts';
import type { Operator } from './changes.ts';
import type { Operand, Step } from './program.ts';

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
