import fc from 'fast-check';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { loadNativeModel } from '../../../../cli/native-model.ts';
import { GREEDY } from '../../model.ts';
import { entropyError, idsOf, TINY_REFERENCE } from '../../testing/reference.ts';
import { useScratch } from '../../testing/scratch.ts';
import { tinyModel } from '../../testing/tiny-model.ts';
import { choose } from '../../runtime/choice.ts';
import { CONTRACT, expectNonsenseRefused } from '../../testing/contract.ts';
import { Heap } from './heap.ts';
import { instantiate } from './kernels.ts';
import { SCAN_MARGIN, simdScans } from './scans.ts';
import { kernelsModule, loadOnKernels } from '../../kernels/testing/load.ts';

const folderOf = useScratch();
const { promptIds: prompt, cases } = TINY_REFERENCE;
const WARM = { temperature: 0.9, topK: 40, topP: 0.95 };

describe('parity', () => {
  it.each(['llama', 'qwen2', 'qwen3'])('matches PyTorch on %s', async (family) => {
    const model = await loadOnKernels(folderOf(tinyModel({ family })));
    const [{ tokens }] = await model.generate({ prompt, maxTokens: 16 });
    expect(idsOf(tokens)).toEqual(cases[family].greedyIds);
    expect(entropyError(tokens, cases[family].entropyBits)).toBeLessThan(0.001);
  });

  const beyondBfloat16 = (name, values) =>
    values.forEach((value, at) => (values[at] = value * 1.001));
  const ragged = { hidden_size: 50, intermediate_size: 77, attention_bias: true, mlp_bias: true };
  it.each([
    ['weights that need all 32 bits', { dtype: 'F32', tamper: beyondBfloat16 }],
    ['sizes that fill no tile', { config: { ...ragged, head_dim: 40 } }],
    ['the smallest head', { family: 'qwen3', config: { head_dim: 8 } }],
  ])('matches ONNX Runtime on %s', async (_, options) => {
    const model = folderOf(tinyModel(options));
    const native = await loadNativeModel({ model, precision: 'f32' });
    const [{ tokens: expected }] = await native.generate({ prompt, maxTokens: 16 });
    const [{ tokens }] = await (await loadOnKernels(model)).generate({ prompt, maxTokens: 16 });
    expect(idsOf(tokens)).toEqual(idsOf(expected));
    expect(
      entropyError(
        tokens,
        expected.map((token) => token.entropyBits),
      ),
    ).toBeLessThan(0.001);
  });

  it('gives at 8 bits what float32 gives, on weights that 8 bits hold exactly', async () => {
    const exact = (name, values) => {
      const width = name.includes('down_proj') ? 112 : 64;
      if (name.endsWith('norm.weight')) return;
      values.forEach((_, at) => (at % width) % 32 === 0 && (values[at] = 127 / 256));
    };
    const model = folderOf(tinyModel({ tamper: exact }));
    const results = [];
    for (const precision of ['f32', 'q8']) {
      const engine = await loadOnKernels(model, { precision });
      results.push((await engine.generate({ prompt, maxTokens: 16 }))[0].tokens);
    }
    expect(results[1]).toEqual(results[0]);
  });
});

describe('on two threads', () => {
  let model;
  beforeAll(async () => {
    model = await loadOnKernels(folderOf(tinyModel({ family: 'qwen2' })), { threads: 2 });
  });

  for (const { name, run } of CONTRACT) it(name, () => run(model));

  it('gives the same bits whatever is cached, batched or guessed', async () => {
    const request = fc.record({
      prompt: fc
        .tuple(fc.integer({ min: 1, max: prompt.length }), fc.array(fc.nat(3), { maxLength: 20 }))
        .map(([shared, own]) => [...prompt.slice(0, shared), ...own]),
      maxTokens: fc.integer({ min: 1, max: 40 }),
      sampling: fc.constantFrom(GREEDY, WARM),
      seed: fc.nat(9),
    });
    const tokensOf = async (asked) => (await model.generate(asked))[0].tokens;
    const check = async (requests, flaw) => {
      const plain = [];
      for (const asked of requests) {
        await model.forget();
        plain.push(await tokensOf({ ...asked, guess: false }));
      }
      const guessing = requests.map((asked, at) => ({
        ...asked,
        guess: idsOf(plain[at]).toSpliced(flaw, 1, 7),
      }));
      expect(await Promise.all(guessing.map(tokensOf))).toEqual(plain);
      expect(await tokensOf(guessing[0])).toEqual(plain[0]);
    };
    const requests = fc.array(request, { minLength: 1, maxLength: 10, size: 'max' });
    await fc.assert(fc.asyncProperty(requests, fc.nat(20), check), { seed: 1, numRuns: 15 });
  });

  /** The tokens of each pass that a request takes. */
  async function passesOf(request) {
    const run = vi.spyOn(model.scheduler.decoder.backend, 'run');
    const [{ tokens }] = await model.generate({ prompt, sampling: WARM, ...request });
    const sizes = run.mock.calls.map(([rows]) => rows.flatMap(({ ids }) => ids).length);
    run.mockRestore();
    return { tokens, sizes };
  }

  it('puts samples of a cached prompt in one pass from their first token', async () => {
    await passesOf({ maxTokens: 1 });
    expect((await passesOf({ maxTokens: 2, n: 4 })).sizes).toEqual([4, 4]);
  });

  it('writes a draft again in far fewer passes, and wastes few guesses on a wrong one', async () => {
    const counted = async (guess) => {
      const { tokens, sizes } = await passesOf({ maxTokens: 100, guess });
      return { ids: idsOf(tokens), passes: sizes.length, read: sizes.reduce((a, b) => a + b) };
    };
    await counted(false);
    const plain = await counted(false);
    expect(plain.passes).toBe(plain.ids.length);
    expect((await counted(plain.ids)).passes).toBeLessThan(plain.passes / 3);
    const misleading = plain.ids.map((id, at) => (at % 3 === 2 ? (id + 1) % 256 : id));
    expect((await counted(misleading)).read).toBeLessThan(1.1 * plain.read);
  });
});

it('keeps its pages within the budget, and drops the stalest prompt first', async () => {
  const model = await loadOnKernels(folderOf(tinyModel()));
  const { decoder } = model.scheduler;
  decoder.limits.cacheBytes = 256 * decoder.bytesPerToken;
  const cached = async (first) =>
    (await model.generate({ prompt: [first, ...prompt.slice(0, 60)], maxTokens: 2 }))[0]
      .cachedTokens;
  for (let turn = 0; turn < 200; turn++) await cached(turn);
  expect([await cached(199), await cached(190)]).toEqual([60, 0]);
  expect(decoder.backend.pages).toHaveLength(16);
  await model.forget();
  expect(decoder.free).toHaveLength(16);
});

it.each([NaN, 0])('gives no token when its last layer is all %s', async (value) => {
  const tamper = (name, values) => name === 'model.norm.weight' && values.fill(value);
  await expectNonsenseRefused(await loadOnKernels(folderOf(tinyModel({ tamper }))));
});

it('reduces logits in SIMD as plain code does', async () => {
  const heap = new Heap(2 ** 22);
  const kernels = instantiate(await kernelsModule(), heap.memory);
  heap.allocate(kernels.HEAP.value);
  const scans = simdScans(kernels, heap);
  const room = heap.allocate(4 * (150_000 + SCAN_MARGIN));
  const check = (pattern, length, point) => {
    const logits = heap.floats(room, length);
    logits.forEach((_, id) => (logits[id] = pattern[id % pattern.length] / 8 - (id > 99 ? 12 : 0)));
    const draw = { sampling: WARM, point };
    const [ours, plain] = [choose(logits, draw, scans), choose(logits, draw)];
    expect(idsOf([ours, ...ours.alternatives])).toEqual(idsOf([plain, ...plain.alternatives]));
    expect(ours.entropyBits).toBeCloseTo(plain.entropyBits, 4);
    expect(ours.logprob).toBeCloseTo(plain.logprob, 4);
  };
  const pattern = fc.uniqueArray(fc.integer({ min: -900, max: 200 }), { minLength: 2 });
  const point = fc.double({ min: 0, max: 0.999, noNaN: true });
  fc.assert(fc.property(pattern, fc.constantFrom(3, 17, 258, 149_999), point, check), {
    seed: 1,
    numRuns: 40,
  });
});
