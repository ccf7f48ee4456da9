import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { VERDICTS } from './probe.ts';
import { METRIC_IDS, metricsOf } from './summary.ts';
import { surpriseAt } from './surprise.ts';

const cases = fc.array(
  fc.record({
    item: fc
      .record({ pattern: fc.constantFrom(undefined, 'a', 'b', 'c') })
      .map((item) => ({ ...item })),
    continuation: fc.record({ verdict: fc.constantFrom(...VERDICTS), classified: fc.boolean() }),
  }),
  { maxLength: 60 },
);

describe('the four metrics', () => {
  it('are joint shares, each inside its interval', () => {
    fc.assert(
      fc.property(cases, (drawn) => {
        const metrics = metricsOf(drawn);
        expect(metrics.explicitAccuracy + metrics.implicitAccuracy).toBeCloseTo(metrics.accuracy);
        expect(metrics.explicitAccuracy).toBeLessThanOrEqual(metrics.explicitRate);
        for (const id of METRIC_IDS) {
          const { low, high } = metrics.intervals[id];
          const ordered = [0, low, metrics[id], high, 1];
          expect(ordered.toSorted((a, b) => a - b)).toEqual(ordered);
        }
      }),
      { seed: 6 },
    );
  });

  it.each([
    [{ classified: true }, 1],
    [{ classified: true, judged: false }, 0],
    [{ classified: false, judged: false, overruled: true }, 1],
    [{ classified: true, overruled: false }, 0],
  ])('take the person over the critic over the classifier: %j', (labels, rate) => {
    const continuation = { verdict: 'right', ...labels };
    expect(metricsOf([{ item: {}, continuation }]).explicitRate).toBe(rate);
  });
});

describe('surprise at a mistake', () => {
  const tokens = (...pairs) => pairs.map(([text, bits]) => ({ text, logprob: -bits * Math.LN2 }));
  const chain = { text: 'ab 57 c', mistake: { start: 3, end: 5 } };

  it('is that of its most surprising token, ranked among the others', () => {
    // The first token begins in the prompt.
    const read = tokens(['\nab', 9], [' ', 1], ['5', 2], ['7', 6], [' c', 3]);
    const { bits, rank } = surpriseAt(read, chain);
    expect(bits).toBeCloseTo(6);
    expect(rank).toBeCloseTo(2 / 3);
  });

  it('is unknown where the place is', () => {
    expect(surpriseAt(tokens(['ab', 1]), { text: 'ab', mistake: null })).toBeNull();
  });
});
