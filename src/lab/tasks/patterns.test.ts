import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { marking } from '../testing/marking.ts';
import { factsTask } from './facts.ts';
import { drawItems } from './patterns.ts';
import { findScorer } from './scorers/index.ts';
import { sentimentTask } from './sentiment.ts';
import { translationTask } from './translation.ts';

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

const allOf = (task, level: number | null = null) =>
  task.items({ level, seed: 1, count: 1000 }).items;

describe('the written sets', () => {
  it.each([
    [sentimentTask, 240],
    [factsTask, 240],
    [translationTask, 384],
  ])('$id gives full marks to every answer that it accepts', async (task, size) => {
    const { score } = marking(findScorer(task.scorer));
    expect(allOf(task)).toHaveLength(size);
    for (const item of allOf(task)) {
      for (const answer of [item.target].flat()) {
        expect((await score(answer, item)).value, `${item.input} ${answer}`).toBe(1);
      }
    }
  });

  it.each([1, 2, 3])('sentiment is balanced at level %i', (level) => {
    const items = allOf(sentimentTask, level);
    expect(items.filter(({ target }) => target === 'positive')).toHaveLength(items.length / 2);
  });

  it('no question of facts gives its answer away', async () => {
    const { score } = marking(findScorer('aliases'));
    for (const item of allOf(factsTask)) {
      expect((await score(item.input, { ...item, input: '' })).correct, item.input).toBe(false);
    }
  });

  it('translation goes equally into its four languages', () => {
    for (const language of ['English', 'German', 'French', 'Spanish']) {
      expect(allOf(translationTask).filter((item) => item.language === language)).toHaveLength(96);
    }
  });
});
