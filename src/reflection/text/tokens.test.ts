import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stepsOf } from './tokens.ts';

const split = (pieces) =>
  stepsOf(pieces.map((text) => ({ text }))).map(({ from, to }) => pieces.slice(from, to).join(''));

describe('stepsOf', () => {
  it('splits at lines and sentences, but not in a number or after a list marker', () => {
    const steps = ['1. Take 2.5, e.g. cups.', ' Stir!\n', '\n2. Bake\n\n'];
    expect(split([...steps.join('')])).toEqual(steps);
  });

  it('loses no token, and makes no blank step', () => {
    const pieces = fc.array(fc.constantFrom('.', ' So', '\n', '.\n\n', '', ' ', '4'));
    const property = fc.property(pieces, (tokens) => {
      const text = tokens.join('');
      expect(split(tokens).join('')).toBe(text.trim() ? text : '');
      expect(split(tokens).filter((step) => !step.trim())).toEqual([]);
    });
    fc.assert(property, { seed: 5 });
  });
});
