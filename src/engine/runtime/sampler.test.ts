import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createRandom } from '../random.ts';
import { sample, summarise } from './sampler.ts';

const logitsOf = (probabilities) => Float32Array.from(probabilities, Math.log);

describe('summarise', () => {
  it('gives the entropy in bits, and ignores impossible tokens', () => {
    const { entropyBits, top, logprobOf } = summarise(logitsOf([0.25, 0, 0.5, 0.25]));
    expect(entropyBits).toBeCloseTo(1.5, 6);
    expect(top).toEqual([2, 0, 3]);
    expect(logprobOf(2)).toBeCloseTo(Math.log(0.5), 6);
  });

  it('agrees with the definition, whatever is added to all logits', () => {
    const values = fc.uniqueArray(fc.integer({ min: -400, max: 400 }), { minLength: 6 });
    fc.assert(
      fc.property(values, fc.constantFrom(0, 4096, -4096), (raw, shift) => {
        const logits = Float32Array.from(raw, (value) => value / 17 + shift);
        const weights = [...logits].map((value) => Math.exp(value - shift));
        const total = weights.reduce((sum, weight) => sum + weight);
        const bits = weights.reduce((sum, w) => sum - (w / total) * Math.log2(w / total), 0);
        const summary = summarise(logits);
        expect(summary.entropyBits).toBeCloseTo(bits, 8);
        expect(summary.top).toEqual([...raw.keys()].sort((a, b) => raw[b] - raw[a]).slice(0, 5));
      }),
      { seed: 1 },
    );
  });

  it.each([[[1, NaN, 2]], [[NaN, NaN]], [[1, Infinity]], [[0, 0, 0]], [[-Infinity, -Infinity]]])(
    'refuses %j',
    (logits) => expect(summarise(Float32Array.from(logits)).entropyBits).toBeNaN(),
  );
});

it.each([
  [{ temperature: 0, topK: 0, topP: 1 }, [0, 1, 0, 0]],
  [{ temperature: 1, topK: 0, topP: 1 }, [0.1, 0.4, 0.2, 0.3]],
  [{ temperature: 0.5, topK: 0, topP: 1 }, [1 / 30, 16 / 30, 4 / 30, 9 / 30]],
  [{ temperature: 1, topK: 2, topP: 1 }, [0, 4 / 7, 0, 3 / 7]],
  [{ temperature: 1, topK: 0, topP: 0.8 }, [0, 4 / 9, 2 / 9, 3 / 9]],
  [{ temperature: 1, topK: 0, topP: 0 }, [0, 1, 0, 0]],
])('samples at %j', (sampling, expected) => {
  const random = createRandom(1);
  const logits = logitsOf([0.1, 0.4, 0.2, 0.3]);
  const shares = [0, 0, 0, 0];
  for (let draw = 0; draw < 20_000; draw++)
    shares[sample(logits, 1, sampling, random.float())] += 1 / 20_000;
  expected.forEach((share, id) =>
    expect(Math.abs(shares[id] - share)).toBeLessThan(share ? 0.012 : 1e-9),
  );
});

it('draws from the nucleus as sorting the whole vocabulary would', () => {
  const holds = (seed, topK, topP, point) => {
    const random = createRandom(seed);
    const logits = Float32Array.from({ length: 400 }, () => 12 * random.float() ** 4);
    const ranked = [...logits.keys()].sort((a, b) => logits[b] - logits[a]);
    let total = 0;
    const running = ranked.slice(0, topK || undefined).map((id) => (total += Math.exp(logits[id])));
    const nucleus = running.find((mass) => mass >= topP * total);
    expect(sample(logits, ranked[0], { temperature: 1, topK, topP }, point)).toBe(
      ranked[running.findIndex((mass) => mass > point * nucleus)],
    );
  };
  const share = fc.integer({ min: 1, max: 999 }).map((thousandths) => thousandths / 1000);
  const topK = fc.constantFrom(0, 1, 40, 300);
  fc.assert(fc.property(fc.nat(), topK, share, share, holds), { seed: 1 });
});
