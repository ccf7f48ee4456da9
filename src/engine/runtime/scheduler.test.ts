import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { loadLocalModel, nodePlatform } from '../hosts/node/host.ts';
import { createWasmBackend } from '../backends/wasm/backend.ts';
import { LookAhead } from '../backends/webgpu/look-ahead.ts';
import { GREEDY } from '../model.ts';
import { idsOf, TINY_REFERENCE } from '../testing/reference.ts';
import { useScratch } from '../testing/scratch.ts';
import { tinyModel } from '../testing/tiny-model.ts';
import { PagedDecoder } from './paged-decoder.ts';

const folderOf = useScratch();
const { promptIds: prompt } = TINY_REFERENCE;
const WARM = { temperature: 0.9, topK: 40, topP: 0.95 };

/** For each pass, the number of tokens in each of its rows. */
const passes: number[][] = [];
let model;
let workingAhead;
beforeAll(async () => {
  const folder = folderOf(tinyModel({ family: 'qwen2' }));
  workingAhead = await loadLocalModel(folder, { precision: 'q8', createBackend: aheadOnCpu });
  model = await loadLocalModel(folder, {
    precision: 'q8',
    async createBackend(plan) {
      const backend = await createWasmBackend(nodePlatform(2), plan);
      const run = (rows) => (passes.push(rows.map(({ ids }) => ids.length)), backend.run(rows));
      return { ...backend, run };
    },
  });
});

/** The CPU's kernels behind the GPU's queue, so that the two can be compared bit for bit. */
async function aheadOnCpu(plan) {
  const backend = await createWasmBackend(nodePlatform(1), plan);
  const withIds = ({ pending, ...row }) => {
    if (!pending) return row;
    const ids = pending.map(({ word }) => word);
    const [draw] = row.draws;
    const recentIds = draw.recentIds && [...new Set([...draw.recentIds, ...ids])];
    return { ...row, ids: ids.slice(-1), draws: [{ ...draw, recentIds }] };
  };
  const queue = new LookAhead(async (rows) => {
    passes.push(rows.map(({ ids }) => ids.length));
    const choices = await backend.run(rows.map(withIds));
    const lastIds = choices.map((row) => ({ word: row.at(-1)?.id }));
    return { choices: Promise.resolve(choices), lastIds };
  });
  return { ...backend, ahead: 3, run: (rows) => queue.run(rows) };
}

async function passesOf(request, on = model) {
  passes.length = 0;
  const [{ tokens }] = await on.generate({ prompt, sampling: WARM, ...request });
  return { tokens, sizes: passes.map((rows) => rows.reduce((a, b) => a + b)) };
}

it('gives the same bits whatever is cached, batched, guessed or queued ahead', async () => {
  const request = fc.record({
    prompt: fc
      .tuple(fc.integer({ min: 1, max: prompt.length }), fc.array(fc.nat(3), { maxLength: 20 }))
      .map(([shared, own]) => [...prompt.slice(0, shared), ...own]),
    maxTokens: fc.integer({ min: 1, max: 40 }),
    sampling: fc.constantFrom(GREEDY, WARM, { ...WARM, minP: 0.2, repetitionPenalty: 1.5 }),
    seed: fc.nat(9),
  });
  const tokensOf = async (asked, on = model) => (await on.generate(asked))[0].tokens;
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
    for (const on of [model, workingAhead]) {
      expect(await Promise.all(guessing.map((asked) => tokensOf(asked, on)))).toEqual(plain);
      expect(await tokensOf(guessing[0], on)).toEqual(plain[0]);
    }
    // A reply that ends before its limit leaves passes in the queue, while the others go on.
    const cut = requests.map((asked) => ({ ...asked, stopWhen: { entropyAbove: 4 + flaw / 8 } }));
    expect(await Promise.all(cut.map((asked) => tokensOf(asked, workingAhead)))).toEqual(
      await Promise.all(cut.map((asked) => tokensOf(asked))),
    );
  };
  const requests = fc.array(request, { minLength: 1, maxLength: 10, size: 'max' });
  await fc.assert(fc.asyncProperty(requests, fc.nat(20), check), { seed: 1, numRuns: 15 });
});

it('puts samples of a cached prompt in one pass from their first token', async () => {
  await passesOf({ maxTokens: 1 });
  expect((await passesOf({ maxTokens: 2, n: 4 })).sizes).toEqual([4, 4]);
});

it('wastes no pass on working ahead, and still guesses from a draft', async () => {
  const plain = await passesOf({ maxTokens: 60, guess: false }, workingAhead);
  expect(plain.sizes).toHaveLength(plain.tokens.length);
  const guessed = await passesOf({ maxTokens: 60, guess: idsOf(plain.tokens) }, workingAhead);
  expect(guessed.tokens).toEqual(plain.tokens);
  expect(guessed.sizes.length).toBeLessThan(plain.sizes.length / 2);
  expect((await passesOf({ maxTokens: 9, n: 4 }, workingAhead)).sizes).toEqual(Array(9).fill(4));
});

it('keeps a reply going while a long prompt is read', async () => {
  await model.forget();
  passes.length = 0;
  const long = Array.from({ length: 600 }, (_, at) => at % 200);
  await Promise.all([
    model.generate({ prompt: [1], maxTokens: 20, guess: false }),
    model.generate({ prompt: long, maxTokens: 1 }),
  ]);
  const chunks = passes.filter(([first]) => first > 1);
  expect(chunks.length).toBeGreaterThan(3);
  expect(chunks.map((rows) => rows.slice(1))).toEqual(chunks.map(() => [1]));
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

it('keeps its pages within the budget, and drops the stalest prompt first', async () => {
  let pages = 0;
  const backend = { run: async () => [], copyPage() {}, reserve: (count) => (pages = count) };
  const decoder = new PagedDecoder(backend, { cacheBytes: 256 }, 1);
  async function cached(first) {
    const ids = [first, ...prompt.slice(0, 60)];
    const sequence = await decoder.open(ids, {});
    const found = sequence.ids.length;
    await decoder.forward([{ sequence, ids: ids.slice(found), draws: [] }]);
    decoder.close(sequence);
    return found;
  }
  for (let turn = 0; turn < 200; turn++) await cached(turn);
  expect([await cached(199), await cached(190), pages]).toEqual([60, 0, 16]);
});
