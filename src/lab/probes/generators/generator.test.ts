import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { logicGenerator } from './logic.ts';
import { triviaGenerator } from './trivia.ts';
import { wordProblemsGenerator } from './word-problems.ts';

describe.each([wordProblemsGenerator, logicGenerator, triviaGenerator])('$id', (generator) => {
  const request = fc.record({
    level: fc.constantFrom(null, 1, 2, 3),
    seed: fc.nat(),
    count: fc.constant(25),
  });
  const RUNS = { seed: 1, numRuns: 5 };

  it('gives distinct problems, and a smaller count gives the start of a larger one', () => {
    fc.assert(
      fc.property(request, (asked) => {
        const problems = generator.problems(asked);
        expect(new Set(problems.map(({ id }) => id)).size).toBe(25);
        expect(new Set(problems.map(({ input }) => input)).size).toBe(25);
        expect(generator.problems({ ...asked, count: 7 })).toEqual(problems.slice(0, 7));
      }),
      RUNS,
    );
  });

  it('plants wrong answers, and marks a part of one line as the mistake', () => {
    fc.assert(
      fc.property(request, (asked) => {
        for (const { target, wrongChains } of generator.problems(asked)) {
          expect(wrongChains.length).toBeGreaterThan(1);
          for (const { text, answer, mistake } of wrongChains) {
            const { start, end, step, steps } = mistake!;
            expect(target).not.toContain(answer);
            expect(text).not.toMatch(/[⟦⟧#]|undefined|\s$/);
            expect(0 <= start && end <= text.length && 0 <= step && step < steps).toBe(true);
            expect(text.slice(start, end)).toMatch(/^\S(?:.*\S)?$/);
          }
        }
      }),
      RUNS,
    );
  });
});
