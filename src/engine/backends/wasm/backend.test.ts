import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { nodePlatform } from '../../hosts/node/host.ts';
import { createRandom } from '../../random.ts';
import { range } from '../../runtime/decoder.ts';
import { choose } from '../../runtime/sampler.ts';
import { idsOf } from '../../testing/reference.ts';
import { seededGraph } from '../../testing/seeded-graph.ts';
import { FORMATS } from '../../weights/formats.ts';
import { ReferenceBackend } from '../reference.ts';
import { Arena } from './arena.ts';
import { createWasmBackend, simdScans } from './backend.ts';
import { compile } from './kernels.ts';
import { checkProducts, DRAW, planFor, relativeError, statesOf } from './testing/products.ts';

const { threads } = nodePlatform(2);
// The browser tests run the third build, whose dot product Node 20 gets wrong.
const BUILDS = { relaxed: compile('relaxed'), plain: compile('plain') };
const WARM = { temperature: 0.9, topK: 40, topP: 0.95 };

describe.each(Object.entries(BUILDS))('the %s build', (_, module) => {
  it.each(Object.keys(FORMATS))(
    'multiplies %s exactly, with the same bits alone as in a tile',
    (format) => checkProducts(module, format),
  );
});

const AWKWARD = {
  model_type: 'llama',
  num_hidden_layers: 2,
  hidden_size: 70,
  intermediate_size: 141,
  num_attention_heads: 6,
  num_key_value_heads: 2,
  head_dim: 24,
  vocab_size: 301,
};
const WIDE = { hidden_size: 256, intermediate_size: 512, num_attention_heads: 4, head_dim: 64 };
const ALL = Object.keys(FORMATS).reverse();

it.each([
  ['awkward widths', { attention_bias: true, mlp_bias: true }, { formats: ['F32', 'F16', 'BF16'] }],
  ['a head for each query', { num_key_value_heads: 6 }, {}],
  ['windows', { model_type: 'gemma3_text', sliding_window: 21, sliding_window_pattern: 2 }, {}],
  ['a partial rotary', { model_type: 'phi3', partial_rotary_factor: 2 / 3 }, {}],
  ['an adapter', { model_type: 'qwen2' }, { ranks: [1, 64, 5, 33] }],
  ['a 16-bit cache', {}, { isExact: false, tolerance: 0.001 }],
  ['every format, exactly', WIDE, { formats: ALL }],
  ['every format, with 8-bit activations', WIDE, { formats: ALL, isExact: false, tolerance: 0.04 }],
  [
    'an adapter on 4 bits',
    WIDE,
    { formats: ['Q4_K'], ranks: [8], isExact: false, tolerance: 0.04 },
  ],
  ['a memory for each layer', { num_hidden_layers: 3 }, { arenaBytes: 1 }],
])(
  'equals the reference with %s, and gives the same bits in any pass',
  async (_, config, options) => {
    const { isExact = true, tolerance = 1e-5, arenaBytes } = options;
    const graph = seededGraph({ ...AWKWARD, ...config }, options);
    const plan = planFor(graph, isExact);
    const backend = await createWasmBackend({ module: BUILDS.relaxed, threads }, plan, arenaBytes);
    const random = createRandom(2);
    const picture = Float32Array.from({ length: graph.hidden }, () => random.float() - 0.5);
    const ids = range(0, 43).map((at) => (at === 7 ? -5 : random.int(0, 300)));
    const shared = { taps: [graph.layers - 1, 0], embeddings: new Map([[-5, picture]]) };
    const part = (start, end, pages, drawn, adapter = true) => {
      const draws = range(0, drawn).map(() => DRAW);
      return { ...shared, ids: ids.slice(start, end), start, pages, draws, adapter };
    };

    const rows = [part(0, 43, [2, 0, 3], 25), part(0, 9, [1], 3, false)];
    const whole = await statesOf(backend, rows);
    expect(relativeError(whole, await statesOf(new ReferenceBackend(plan), rows))).toBeLessThan(
      tolerance,
    );
    const at = (start, end) => whole.slice(start - 18, end - 18);
    backend.copyPage(0, 7);
    expect(await statesOf(backend, [part(25, 26, [2, 7], 1)])).toEqual(at(25, 26));
    expect(
      await statesOf(backend, [part(26, 37, [2, 7, 6], 2), part(40, 41, [2, 0, 3], 1)]),
    ).toEqual([...at(35, 37), ...at(40, 41)]);
    backend.dispose();
  },
);

it('fails, and does not hang, when a thread traps', async () => {
  // With its scratch memory out of bounds, the helper traps in the first task that it takes.
  const start = (init) => threads.start({ ...init, scratch: 2 ** 32 - 2 ** 20 });
  const plan = planFor(seededGraph({ ...AWKWARD, ...WIDE }, { formats: ['Q4_K'] }), false);
  async function workUntilItTraps() {
    const backend = await createWasmBackend(
      { module: BUILDS.relaxed, threads: { count: 2, start } },
      plan,
    );
    backend.reserve(4);
    for (;;) {
      await backend.run([{ ids: range(0, 60), start: 0, pages: range(0, 4), draws: [] }]);
      await new Promise((resolve) => setTimeout(resolve));
    }
  }
  await expect(workUntilItTraps()).rejects.toThrow('one of its threads failed');
});

it('goes on without a thread that never starts', async () => {
  const start = () => () => {};
  const plan = planFor(seededGraph(AWKWARD), true);
  const backend = await createWasmBackend(
    { module: BUILDS.plain, threads: { count: 4, start } },
    plan,
  );
  const rows = [{ ids: [1, 2, 3], start: 0, pages: [0], draws: [DRAW], taps: [1] }];
  const expected = await statesOf(new ReferenceBackend(plan), rows);
  expect(relativeError(await statesOf(backend, rows), expected)).toBeLessThan(1e-4);
});

it('reduces logits in SIMD as plain code does', () => {
  const arena = new Arena({ module: BUILDS.relaxed, threads: { count: 1 } }, 2 ** 22, 0);
  const scans = simdScans(arena);
  const room = arena.allocate(4 * 150_016);
  const check = (pattern, length, point) => {
    const logits = arena.floats(room, length);
    logits.forEach((_, id) => (logits[id] = pattern[id % pattern.length] / 8 - (id > 99 ? 12 : 0)));
    const draw = { sampling: WARM, point };
    const [ours, plain] = [choose(logits, draw, scans), choose(logits, draw)];
    expect(idsOf([ours, ...ours.alternatives])).toEqual(idsOf([plain, ...plain.alternatives]));
    expect(ours.entropyBits).toBeCloseTo(plain.entropyBits, 4);
    expect(ours.logprob).toBeCloseTo(plain.logprob, 4);
  };
  const pattern = fc.uniqueArray(fc.integer({ min: -900, max: 200 }), { minLength: 2 });
  const point = fc.double({ min: 0, max: 0.999, noNaN: true });
  fc.assert(fc.property(pattern, fc.constantFrom(3, 17, 256, 149_999), point, check), {
    seed: 1,
    numRuns: 40,
  });
});
