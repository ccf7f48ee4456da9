import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { textOf } from '../../engine/model.ts';
import { answerIn } from './tags.ts';

const MARKUP = { tags: ['thinking', 'reflection', 'output'], answerTag: 'output' };
const answerOf = (...pieces) =>
  textOf(
    answerIn(
      pieces.map((text) => ({ text })),
      MARKUP,
    ).tokens,
  );

describe('answerIn', () => {
  it.each([
    ['<thinking>a</thinking><reflection>b</reflection><output> c </output> bye', 'c'],
    ['<thinking>a<output>c', 'c'],
    ['<OUTPUT>c</Output><thinking>a</thinking>', 'c'],
    ['<output>b</output><output>c</output><output> </output>', 'c'],
    ['<thinking>a</thinking>c', 'c'],
    ['<thinking>longer<reflection>b', 'longer'],
    ['c</outp', 'c'],
    ['1 < 2 and <b>bold</b> <i', '1 < 2 and <b>bold</b> <i'],
    ['<thinking> </output>', ''],
  ])('reads %j', (text, expected) => {
    expect(answerOf(text)).toBe(expected);
  });

  it('finds some text and no tag, however tags are jumbled and split over tokens', () => {
    const tag = fc
      .tuple(fc.constantFrom('<', '</'), fc.mixedCase(fc.constantFrom(...MARKUP.tags)))
      .map(([opening, name]) => `${opening}${name}>`);
    const parts = fc.array(fc.oneof(tag, fc.constantFrom('7', ' 8 < 9', '\n', '🙂')));
    const property = fc.property(parts, fc.integer({ min: 1, max: 7 }), (written, size) => {
      const text = written.join('');
      const answer = answerOf(...(text.match(new RegExp(`.{1,${size}}`, 'gsu')) ?? []));
      expect(answer).toBe(answerOf(text));
      expect(answer).not.toMatch(/[a-z>]/i);
      expect(answer !== '').toBe(/[78🙂]/u.test(text));
    });
    fc.assert(property, { seed: 5 });
  });
});
