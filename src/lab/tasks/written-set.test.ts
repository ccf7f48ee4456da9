import { describe, expect, it } from 'vitest';
import { findScorer } from './scorers/index.ts';
import { marking } from '../testing/marking.ts';
import { factsTask } from './facts/index.ts';
import { sentimentTask } from './sentiment/index.ts';
import { translationTask } from './translation/index.ts';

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
