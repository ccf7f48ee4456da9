import fc from 'fast-check';
import { expect, it } from 'vitest';
import { textOf } from '../model.ts';
import { TokenStream } from './token-stream.ts';

const decodeBytes = (bytes) =>
  new TextDecoder('utf-8', { ignoreBOM: true }).decode(Uint8Array.from(bytes));

/** Streams `bytes`, cut into tokens of the given sizes. */
function stream(bytes, sizes, stops = []) {
  const vocabulary = [];
  for (let at = 0; at < bytes.length;) {
    vocabulary.push([...bytes.slice(at, (at += sizes[vocabulary.length % sizes.length]))]);
  }
  const emitted = [];
  const tokens = new TokenStream(
    (ids) => decodeBytes(ids.flatMap((id) => vocabulary[id])),
    stops,
    (token) => emitted.push({ ...token }),
  );
  const stopped = vocabulary.some((_, id) => tokens.push({ id, entropyBits: id }));
  tokens.finish();
  expect(emitted).toEqual(tokens.tokens);
  return { emitted, stopped, count: vocabulary.length };
}

const sizes = fc.array(fc.integer({ min: 1, max: 5 }), { minLength: 1 });

it('gives a split character to the token that completes it', () => {
  const { emitted } = stream(new TextEncoder().encode('单👩‍🔬'), [1]);
  expect(emitted.slice(0, 3).map(({ text }) => text)).toEqual(['', '', '单']);
  expect(textOf(emitted)).toBe('单👩‍🔬');
});

it('adds up to the whole decode for any bytes, and every token keeps its record', () => {
  const text = fc.string({ unit: 'binary' }).map((value) => new TextEncoder().encode(value));
  fc.assert(
    fc.property(fc.oneof(text, fc.uint8Array()), sizes, (bytes, cuts) => {
      const { emitted, count } = stream(bytes, cuts);
      expect(textOf(emitted)).toBe(decodeBytes(bytes));
      expect(emitted.map((token) => token.entropyBits)).toEqual([...Array(count).keys()]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

it('ends just before a stop string, and never emits a part of it', () => {
  const unit = fc.constantFrom('a', 'b', 'é', '单');
  const stop = fc.string({ unit, minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 30 }), stop, sizes, (text, marker, cuts) => {
      const { emitted, stopped } = stream(new TextEncoder().encode(text), cuts, [marker]);
      expect(textOf(emitted)).toBe(text.split(marker)[0]);
      expect(stopped).toBe(text.includes(marker));
    }),
    { seed: 1, numRuns: 500 },
  );
});
