import { describe, expect, it } from 'vitest';
import { runStrategy } from '../testing/run-strategy.ts';

const TEXT = 'It is 4.\nOr 5.\nSo 6.';

describe.each(['tags', 'wait', 'backtrack', 'tree'])('%s', (strategy) => {
  it('stops at any stage, and leaves none running', async () => {
    const { stages } = (await runStrategy(strategy, () => TEXT)).trace;
    for (const { id } of stages.filter(({ tokens }) => tokens.length > 0)) {
      const stop = new AbortController();
      const { trace, kind } = await runStrategy(strategy, () => TEXT, {
        signal: stop.signal,
        onEvent: ({ stage }) => stage.id === id && stop.abort(),
      });
      expect(kind).toBe('stopped');
      expect(trace.stages.filter(({ endReason }) => endReason === null)).toEqual([]);
    }
  });

  it('survives a model that writes nothing', async () => {
    const { trace, answer } = await runStrategy(strategy, () => '');
    expect([answer, trace.fault]).toEqual(['', null]);
    expect(trace.answerId).not.toBeNull();
  });

  it.each([60, 250, 400])('answers within a window of %i tokens', async (contextLength) => {
    const { trace, answer } = await runStrategy(strategy, () => TEXT.repeat(20), {
      info: { contextLength },
    });
    expect([answer, trace.fault]).toEqual([TEXT.repeat(20), null]);
  });

  it('keeps the start that the user picked', async () => {
    const lead = (await runStrategy('none', ['Say '])).trace.stages[0].tokens;
    const { answer } = await runStrategy(strategy, () => 'four', { lead });
    expect(answer).toBe('Say four');
  });
});
