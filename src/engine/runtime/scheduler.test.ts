import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { loadLocalModel, nodePlatform } from '../hosts/node/host.ts';
import { createWasmBackend } from '../backends/wasm/backend.ts';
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
beforeAll(async () => {
  model = await loadLocalModel(folderOf(tinyModel({ family: 'qwen2' })), {
    precision: 'q8',
    async createBackend(plan) {
      const backend = await createWasmBackend(nodePlatform(2), plan);
      const run = (rows) => (passes.push(rows.map(({ ids }) => ids.length)), backend.run(rows));
      return { ...backend, run };
    },
  });
});

async function passesOf(request) {
  passes.length = 0;
  const [{ tokens }] = await model.generate({ prompt, sampling: WARM, ...request });
  return { tokens, sizes: passes.map((rows) => rows.reduce((a, b) => a + b)) };
}

it('gives the same bits whatever is cached, batched or guessed', async () => {
  const request = fc.record({
    prompt: fc
      .tuple(fc.integer({ min: 1, max: prompt.length }), fc.array(fc.nat(3), { maxLength: 20 }))
      .map(([shared, own]) => [...prompt.slice(0, shared), ...own]),
    maxTokens: fc.integer({ min: 1, max: 40 }),
    sampling: fc.constantFrom(GREEDY, WARM, { ...WARM, minP: 0.2, repetitionPenalty: 1.5 }),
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

it('puts samples of a cached prompt in one pass from their first token', async () => {
  await passesOf({ maxTokens: 1 });
  expect((await passesOf({ maxTokens: 2, n: 4 })).sizes).toEqual([4, 4]);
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
