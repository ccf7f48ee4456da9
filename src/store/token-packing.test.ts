import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fullTokens } from '../reflection/trace.ts';
import { loadRecordings } from '../ui/recorded/load.ts';
import { packTokens, unpackTokens } from './token-packing.ts';

const choice = {
  // Few ids and texts as well as many, so that entries repeat and one id gets several texts.
  id: fc.oneof(fc.nat(3), fc.integer({ min: 0, max: 2 ** 32 - 1 })),
  text: fc.oneof(fc.constantFrom('', ' a', '单', '\ud83d', '\0'), fc.string({ unit: 'binary' })),
  logprob: fc.double(),
};
const token = fc.record({
  ...choice,
  entropyBits: fc.double(),
  alternatives: fc.array(fc.record(choice), { maxLength: 12 }),
});

test('tokens come back as they were, with their numbers rounded to float32', () => {
  fc.assert(
    fc.property(fc.array(token, { maxLength: 60 }), (tokens) => {
      const rounded = tokens.map((each) => ({
        ...each,
        logprob: Math.fround(each.logprob),
        entropyBits: Math.fround(each.entropyBits),
        alternatives: each.alternatives.map((one) => ({
          ...one,
          logprob: Math.fround(one.logprob),
        })),
      }));
      expect(unpackTokens(packTokens(tokens))).toEqual(rounded);
    }),
    { seed: 1 },
  );
});

test('a real token takes under 60 bytes, with its alternatives and their texts', async () => {
  const stages = (await loadRecordings()).flatMap(({ trace }) => trace.stages.map(fullTokens));
  const tokens = stages.flat();
  const bytes = stages.reduce((sum, stage) => sum + packTokens(stage).length, 0);
  expect(tokens.length).toBeGreaterThan(100);
  expect(tokens.every(({ alternatives }) => alternatives.length >= 5)).toBe(true);
  expect(bytes / tokens.length).toBeLessThan(60);
});

test('the longest answer allowed survives, with more distinct entries than 16 bits count', () => {
  const tokens = Array.from({ length: 32_768 }, (_, index) => ({
    id: index,
    text: `t${index}`,
    logprob: -1,
    entropyBits: 2,
    alternatives: [1, 2, 0].map((n) => ({ id: index * 3 + n, text: `a${n}`, logprob: -n })),
  }));
  const twice = [...tokens, ...tokens.slice(-5)];
  expect(unpackTokens(packTokens(twice)).slice(-10)).toEqual(twice.slice(-10));
});
