import type { Lexeme, Operator } from './lexer.ts';

/** One way to read a sum. People and models are loose about all three. */
export interface Reading {
  /** 5 + 3 * 2 as 16. */
  leftToRight: boolean;
  /** 6 / 1/2 as 12. */
  tightFractions: boolean;
  /** 20% as 20. */
  barePercent: boolean;
}

export const STRICT: Reading = { leftToRight: false, tightFractions: true, barePercent: false };

export const READINGS: Reading[] = [false, true].flatMap((leftToRight) =>
  [false, true].flatMap((tightFractions) =>
    [false, true].map((barePercent) => ({ leftToRight, tightFractions, barePercent })),
  ),
);

const APPLY: Record<Operator, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
};

/** NaN unless the lexemes are one whole expression. */
export function evaluate(lexemes: Lexeme[], reading: Reading): number {
  let next = 0;

  function operand(): number {
    const lexeme = lexemes.at(next++);
    if (lexeme?.kind === 'number') {
      return lexeme.percent && !reading.barePercent ? lexeme.value / 100 : lexeme.value;
    }
    if (lexeme?.kind !== 'open') return NaN;
    const value = expression(0);
    return lexemes.at(next++)?.kind === 'close' ? value : NaN;
  }

  function expression(weakest: number): number {
    let value = operand();
    for (let lexeme = lexemes.at(next); lexeme?.kind === 'operator'; lexeme = lexemes.at(next)) {
      const strength = bindingOf(lexeme, reading);
      if (strength < weakest) break;
      next++;
      value = APPLY[lexeme.operator](value, expression(strength + 1));
    }
    return value;
  }

  const value = expression(0);
  return next === lexemes.length ? value : NaN;
}

function bindingOf({ operator, tight }: Lexeme & { kind: 'operator' }, reading: Reading): number {
  if (operator === '/' && tight && reading.tightFractions) return 2;
  return reading.leftToRight || operator === '+' || operator === '-' ? 0 : 1;
}
