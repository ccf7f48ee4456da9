import type { Lexeme, Operator } from './lexer.ts';

/** One way to read a sum. People and models are loose about all four. */
export interface Reading {
  /** 5 + 3 * 2 as 16. */
  leftToRight: boolean;
  /** 6 / 1/2 as 12. */
  tightFractions: boolean;
  /** 20% as 20. */
  barePercent: boolean;
  /** 1/2 of 8 + 2 as 5, the square root of 9 + 16 as 5, and 6 / 2(1 + 2) as 1. */
  grouped: boolean;
}

export const READINGS: Reading[] = Array.from({ length: 16 }, (_, bits) => ({
  leftToRight: (bits & 1) > 0,
  tightFractions: (bits & 2) === 0,
  barePercent: (bits & 4) > 0,
  grouped: (bits & 8) > 0,
}));

export const [STRICT] = READINGS;

const BINDING = { sum: 0, product: 1, fraction: 2, beside: 3, power: 4 };

const multiply = (a: number, b: number): number => a * b;
const APPLY: Record<Operator, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': multiply,
  '/': (a, b) => a / b,
  '^': (a, b) => a ** b,
  of: multiply,
  beside: multiply,
};

/** NaN unless the lexemes are one whole expression. */
export function evaluate(lexemes: Lexeme[], reading: Reading): number {
  let next = 0;

  function operand(): number {
    const lexeme = lexemes.at(next++);
    if (lexeme?.kind === 'number') {
      // Writers differ on whether -3^2 is 9.
      const after = lexemes.at(next);
      if (lexeme.value < 0 && after?.kind === 'operator' && after.operator === '^') return NaN;
      return lexeme.percent && !reading.barePercent ? lexeme.value / 100 : lexeme.value;
    }
    if (lexeme?.kind === 'root') return Math.sqrt(reading.grouped ? expression(0) : operand());
    if (lexeme?.kind !== 'open') return NaN;
    const value = expression(0);
    return lexemes.at(next++)?.kind === 'close' ? value : NaN;
  }

  function expression(weakest: number): number {
    let value = operand();
    for (let lexeme = lexemes.at(next); lexeme?.kind === 'operator'; lexeme = lexemes.at(next)) {
      const { operator } = lexeme;
      const strength = bindingOf(lexeme, reading);
      if (strength < weakest) break;
      next++;
      const reach = operator === '^' ? strength : strength + 1;
      value = APPLY[operator](value, expression(operator === 'of' && reading.grouped ? 0 : reach));
    }
    return value;
  }

  const value = expression(0);
  return next === lexemes.length ? value : NaN;
}

function bindingOf({ operator, tight }: Lexeme & { kind: 'operator' }, reading: Reading): number {
  if (operator === '^') return BINDING.power;
  if (operator === 'beside' && reading.grouped) return BINDING.beside;
  if (operator === 'of' || (operator === '/' && tight && reading.tightFractions)) {
    return BINDING.fraction;
  }
  const adds = operator === '+' || operator === '-';
  return reading.leftToRight || adds ? BINDING.sum : BINDING.product;
}
