import type { Lexeme, Operator, Quantity } from './lexer.ts';

const LARGEST_DENOMINATOR = 1000;
const SYMBOLS: Record<Operator, string> = {
  '+': ' + ',
  '-': ' − ',
  '*': ' × ',
  '/': ' ÷ ',
  '^': '^',
  of: ' of ',
  beside: ' × ',
};

/** A sum in plain symbols, without its units. */
export function spell(working: Lexeme[]): string {
  const parts = working.map((lexeme) => {
    if (lexeme.kind === 'number') return `${lexeme.text}${lexeme.percent ? '%' : ''}`;
    if (lexeme.kind === 'root') return '√';
    if (lexeme.kind !== 'operator') return lexeme.kind === 'open' ? '(' : ')';
    const isFraction = lexeme.operator === '/' && lexeme.tight && working.length > 3;
    return isFraction ? '/' : SYMBOLS[lexeme.operator];
  });
  return parts.join('').replace(/\(([\d.]+)\)/g, '$1');
}

/** The right value, in the style of the wrong one. */
export function written(value: number, result: Quantity, stated: string): string {
  const fraction = result.fraction ? asFraction(value, stated) : null;
  return fraction ?? asDecimal(value, result, stated);
}

function asDecimal(value: number, result: Quantity, stated: string): string {
  const isExact = Math.abs(value - Number(value.toFixed(6))) < 1e-9;
  const significant = 2 - Math.floor(Math.log10(Math.abs(value)));
  const isMoney = result.units.includes('dollars') && !Number.isInteger(Number(value.toFixed(6)));
  const digits = Math.abs(value).toLocaleString('en-US', {
    useGrouping: stated.includes(','),
    minimumFractionDigits: isMoney ? 2 : 0,
    maximumFractionDigits: isExact ? 6 : Math.min(12, Math.max(2, result.decimals, significant)),
  });
  // The currency sign of "-$5" lies inside the range that is replaced.
  return `${value < -1e-12 ? '-' : ''}${/^[-−–]([$€£])/.exec(stated)?.[1] ?? ''}${digits}`;
}

function asFraction(value: number, stated: string): string | null {
  const size = Math.abs(value);
  const isWhole = (number: number): boolean => Math.abs(number - Math.round(number)) < 1e-9;
  let bottom = 1;
  while (bottom <= LARGEST_DENOMINATOR && !isWhole(size * bottom)) bottom++;
  if (bottom === 1 || bottom > LARGEST_DENOMINATOR) return null;
  const whole = /^-?\d+[ \\¼-¾⅐-⅞]/.test(stated) ? Math.floor(size) : 0;
  const top = Math.round((size - whole) * bottom);
  const lead = `${value < 0 ? '-' : ''}${whole || ''}`;
  if (stated.includes('frac')) return `${lead}\\frac{${top}}{${bottom}}`;
  return `${lead}${whole ? ' ' : ''}${top}/${bottom}`;
}
