import fc from 'fast-check';
import { expect, it } from 'vitest';
import { textOf } from '../../../engine/model.ts';
import { splice } from './repair-values.ts';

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
