import type { Random } from '../../../engine/random.ts';

/** As a person writes it, from the highest power down: (1, 0, -4) gives "x^2 - 4". */
export function polynomial(...coefficients: number[]): string {
  const terms = coefficients.flatMap((coefficient, index) => {
    if (coefficient === 0) return [];
    const power = coefficients.length - 1 - index;
    const size = Math.abs(coefficient) === 1 && power > 0 ? '' : Math.abs(coefficient);
    return `${coefficient < 0 ? '-' : '+'} ${size}${['', 'x'][power] ?? `x^${power}`}`;
  });
  return terms.join(' ').replace(/^\+ /, '').replace(/^- /, '-');
}

/** Either side of zero, and never zero. */
export function signed(random: Random, largest: number): number {
  return random.pick([-1, 1]) * random.int(1, largest);
}
