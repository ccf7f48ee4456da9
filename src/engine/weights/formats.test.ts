import { expect, it } from 'vitest';
import { fixture } from '../testing/reference.ts';
import { seededTensor } from '../testing/seeded-graph.ts';
import { dequantise, FORMATS } from './formats.ts';
import { formatFor, quantise } from './quantise.ts';

const BLOCKS = JSON.parse(fixture('blocks.json').toString());
const bytesOf = (base64) => Uint8Array.from(Buffer.from(base64, 'base64'));

it.each(Object.keys(FORMATS))('%s reads as the gguf package reads it', (format) => {
  const [stored, expected] = BLOCKS[format].map(bytesOf);
  expect(dequantise(format, stored)).toEqual(new Float32Array(expected.buffer));
});

// Rounding evenly spread values to n levels leaves an error of 1 / n of their spread.
it.each([
  ['Q8_0', 1 / 245],
  ['Q6_K', 1 / 64],
  ['Q5_0', 1 / 31],
  ['Q4_K', 1 / 16],
])('%s rounds any kind of float with the error that its bits allow', async (target, limit) => {
  for (const [source, spread] of [
    ['F32', 3],
    ['F16', 0.02],
    ['BF16', 0.02],
  ]) {
    const stored = await seededTensor(source, [8, 1024], { spread }).read(0, 8);
    const [exact, rounded] = [
      dequantise(source, stored),
      dequantise(target, quantise(stored, source, target)),
    ];
    const squares = exact.reduce((sum, value, at) => sum + (value - rounded[at]) ** 2, 0);
    expect(Math.sqrt(squares / exact.length) / spread).toBeLessThan(limit);
  }
});

it.each(['Q8_0', 'Q6_K', 'Q5_0', 'Q4_K'])(
  '%s keeps zeros and constants, and refuses NaN',
  (target) => {
    const filled = (value) => new Uint8Array(new Float32Array(256).fill(value).buffer);
    for (const value of [0, 0.5, -0.5]) {
      for (const found of dequantise(target, quantise(filled(value), 'F32', target))) {
        expect(found).toBeCloseTo(value, 2);
      }
    }
    expect(quantise(filled(NaN), 'F32', target)).toBeNull();
  },
);

it("at 4 bits gives SmolLM3-3B the formats that llama.cpp's Q4_K_M does", () => {
  const shape = { layers: 36, tiedEmbeddings: true };
  const at = (name, width = 2048) =>
    formatFor(`${name}.weight`, { format: 'BF16', shape: [8, width] }, 'q4', shape);
  const wider = [0, 1, 2, 3, 6, 9, 12, 15, 18, 21, 24, 27, 30, 31, 32, 33, 34, 35];
  for (let layer = 0; layer < 36; layer++) {
    const expected = wider.includes(layer) ? 'Q6_K' : 'Q4_K';
    const formats = ['mlp.down', 'self_attn.v', 'mlp.up'].map((part) =>
      at(`model.layers.${layer}.${part}_proj`),
    );
    expect(formats).toEqual([expected, expected, 'Q4_K']);
  }
  expect([2048, 576, 50].map((width) => at('model.embed_tokens', width))).toEqual([
    'Q6_K',
    'Q8_0',
    'BF16',
  ]);
});
