import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  interleave,
  spreadOf,
  summariseRounds,
  type Match,
  type Row,
  type TimedModel,
} from './timing.ts';
import { measure } from './measure.ts';
import { repeatedShare } from './rows.ts';

const noRest = async () => {};

function logged(log: string[], name: string, ms = { ours: 1, baseline: 3 }): Match {
  const side = (which: keyof Match) => async () => {
    log.push(`${name} ${which}`);
    return { ms: ms[which], output: name };
  };
  return { ours: side('ours'), baseline: side('baseline') };
}

describe('interleaving', () => {
  it('lets the sides take turns at going first, and sums each over the matches', async () => {
    const log: string[] = [];
    const matches = [logged(log, 'a'), logged(log, 'b', { ours: 10, baseline: 20 })];
    const rounds = await interleave(matches, 2, noRest);
    expect(log.join(', ')).toBe(
      'a ours, a baseline, b baseline, b ours, a baseline, a ours, b ours, b baseline',
    );
    expect(rounds).toEqual(Array(2).fill({ ours: 11, baseline: 23, agrees: true }));
  });

  it('finds equal sides equal on a machine that keeps slowing down', async () => {
    let ms = 100;
    const trial = async () => ({ ms: (ms *= 1.05), output: '' });
    const rounds = await interleave([{ ours: trial, baseline: trial }], 6, noRest);
    expect(summariseRounds(rounds).ratio.median).toBeCloseTo(1, 2);
  });
});

describe('statistics', () => {
  it('takes each ratio within its round, and is not moved by one disturbed round', () => {
    const times = [
      [10, 20],
      [30, 60],
      [500, 25],
    ];
    const rounds = times.map(([ours, baseline]) => ({ ours, baseline, agrees: true }));
    expect(summariseRounds(rounds)).toEqual({
      ratio: { median: 2, least: 0.05, most: 2 },
      ours: { median: 30, least: 10, most: 500 },
      baseline: { median: 25, least: 20, most: 60 },
    });
  });

  it('has at least half of the values on each side of the median', () => {
    const property = fc.property(fc.array(fc.nat(1000), { minLength: 1 }), (values) => {
      const { median } = spreadOf(values);
      const sides = [values.filter((x) => x <= median), values.filter((x) => x >= median)];
      return sides.every(({ length }) => 2 * length >= values.length);
    });
    fc.assert(property, { seed: 1 });
  });

  it('counts as repeated only runs of four tokens or more', () => {
    const draft = [1, 2, 3, 4, 5, 6, 7, 8];
    expect(repeatedShare([1, 2, 3, 4, 5, 0, 6, 7, 8, 0], draft)).toBe(0.5);
    expect(repeatedShare(draft, draft)).toBe(1);
    expect(repeatedShare([], draft)).toBe(0);
  });
});

describe('measuring a row', () => {
  const measuring = { model: {} as TimedModel, size: { context: 1, tokens: 1 }, rounds: 1 };
  const rowOf = (match: Match): Row => ({
    name: 'row',
    unit: 'ms',
    prepare: async () => ({ matches: [match], mustAgree: true, describe: () => '' }),
  });

  it('leaves the warm-up out, and tells when the outputs differ', async () => {
    const times = [1000, 5];
    const row = rowOf({
      ours: async () => ({ ms: times.shift()!, output: 'one' }),
      baseline: async () => ({ ms: 10, output: 'other' }),
    });
    expect(await measure(row, measuring)).toMatchObject({ ratio: { least: 2 }, agrees: false });
  });

  it('starts no trial after a stop', async () => {
    const [log, stop] = [[] as string[], new AbortController()];
    const ours = async () => (stop.abort(new Error('Stopped')), { ms: 1, output: '' });
    const row = rowOf({ ...logged(log, 'a'), ours });
    await expect(measure(row, { ...measuring, signal: stop.signal })).rejects.toThrow('Stopped');
    expect(log).toEqual([]);
  });
});
