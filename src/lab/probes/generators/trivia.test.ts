import { expect, it } from 'vitest';
import { triviaGenerator } from './trivia.ts';

const problemsAt = (level: number | null) =>
  triviaGenerator.problems({ level, seed: 1, count: 1000 });

it('has a question for every passage', () => {
  expect([1, 2, 3].map((level) => problemsAt(level).length)).toEqual([58, 35, 30]);
});

it('can be scored by substrings: neither answer hides in the other or in the question', () => {
  for (const { input, target, clean, wrongChains } of problemsAt(null)) {
    expect(clean!.endsWith(`\n\nAnswer: ${target[0]}`), input).toBe(true);
    for (const { text, answer } of wrongChains) {
      expect(text.split('\n\n')).toEqual([expect.stringContaining(answer), `Answer: ${answer}`]);
      expect([input, clean, ...target].join('\n').toLowerCase()).not.toContain(
        answer.toLowerCase(),
      );
      for (const alias of target) {
        expect(`${input}\n${text}`.toLowerCase()).not.toContain(alias.toLowerCase());
      }
    }
  }
});
