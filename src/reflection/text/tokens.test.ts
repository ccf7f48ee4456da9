import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { textOf } from '../../engine/model.ts';
import { splice, stepsOf } from './tokens.ts';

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

it('keeps the text before a fault and a little after it, wherever the tokens are cut', () => {
  const pieces = fc.array(fc.string({ maxLength: 3 }), { minLength: 1 });
  fc.assert(
    fc.property(pieces, fc.nat(), fc.nat(), (texts, a, b) => {
      const whole = texts.join('');
      fc.pre(whole.length > 0);
      const start = a % whole.length;
      const end = start + 1 + (b % (whole.length - start));
      const tokens = texts.map((text) => ({ text }));
      const { lead, insert } = splice(tokens, { start, end }, '<new>');
      const spliced = textOf(lead) + insert;
      const wanted = `${whole.slice(0, start)}<new>${whole.slice(end)}`;
      expect(wanted.startsWith(spliced)).toBe(true);
      expect(spliced.length).toBeGreaterThanOrEqual(Math.min(wanted.length, start + 6));
      expect(lead.at(-1)?.text).not.toBe('');
    }),
    { seed: 1 },
  );
});
