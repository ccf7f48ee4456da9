import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { drawItems } from './patterns.ts';

const generator = (name, level, size = 1e6) => ({
  name,
  level,
  make: (random) => ({ input: `${name} ${random.int(1, size)}`, target: '' }),
});
const written = (name, ...inputs) => ({
  name,
  level: 1,
  questions: inputs.map((input) => ({ input, target: '' })),
});
const PATTERNS = [generator('a', 1), generator('b', 1), generator('c', 1), generator('d', 2)];
const draw = (patterns, request = {}) =>
  drawItems(patterns, { level: null, seed: 1, count: 100, ...request });
const inputsOf = (items) => items.map((item) => item.input);

describe('drawItems', () => {
  it('spreads items evenly over the patterns of a level', () => {
    const patterns = draw(PATTERNS, { level: 1, count: 6 }).map((item) => item.pattern);
    expect(patterns.sort().join('')).toBe('aabbcc');
  });

  it('reaches every level at once, and gives a prefix for a smaller count', () => {
    fc.assert(
      fc.property(fc.nat(), fc.nat(100), (seed, count) => {
        const items = draw(PATTERNS, { seed });
        expect(items.slice(0, 2).map((item) => item.pattern)).toContain('d');
        expect(draw(PATTERNS, { seed, count })).toEqual(items.slice(0, count));
      }),
      { seed: 1 },
    );
  });

  it('stops when nothing new is left, without repeating a question', () => {
    const items = draw([generator('a', 1, 2), written('b', 'x', 'y'), written('c', 'y', 'z')]);
    expect(inputsOf(items).sort()).toEqual(['a 1', 'a 2', 'x', 'y', 'z']);
  });

  it('counts the same words in another language as another question', () => {
    const questions = ['French', 'German'].map((language) => ({
      input: 'Hello',
      target: '',
      language,
    }));
    expect(draw([{ name: 'a', level: 1, questions }])).toHaveLength(2);
  });

  it("leaves a pattern's questions alone when other patterns are added", () => {
    const among = draw(PATTERNS).filter((item) => item.pattern === 'd');
    expect(among).toEqual(draw([PATTERNS[3]], { count: 25 }));
  });

  it('gives nothing for a level with no patterns', () => {
    expect(draw(PATTERNS, { level: 3 })).toEqual([]);
  });
});
