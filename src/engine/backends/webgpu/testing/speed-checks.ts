// Checks of what makes the kernels fast: tiles, their choice, counted reads, and working ahead.
import { expect } from 'chai';
import { createRandom } from '../../../random.ts';
import { range } from '../../../runtime/decoder.ts';
import { PagedDecoder } from '../../../runtime/paged-decoder.ts';
import type { Choice } from '../../../runtime/sampler.ts';
import { Scheduler } from '../../../runtime/scheduler.ts';
import { seededGraph } from '../../../testing/seeded-graph.ts';
import type { Backend, PassRow } from '../../backend.ts';
import { ReferenceBackend } from '../../reference.ts';
import { backendOver, createGpuBackend, loadPasses } from '../backend.ts';
import { Gpu } from '../device.ts';
import { candidatesOn, describeTile, PLAIN_TILES, type Tiles } from '../tiles.ts';
import { tune } from '../tuner.ts';
import { AWKWARD, expectAllAlike, headOnly, planFor, WIDE } from './backend-checks.ts';
import { openWatched, watch, type FindAdapter } from './harness.ts';
import { countReads } from './reads.ts';

/** Each tile that the adapter offers, with its subgroups and float16, in passes of every width. */
export async function checkTiles(findAdapter: FindAdapter, kernel: keyof Tiles): Promise<void> {
  const { device } = await openWatched(findAdapter, { hasEverything: true });
  const config = { ...AWKWARD, ...WIDE, mlp_bias: true, num_hidden_layers: 1 };
  const graph = seededGraph(config, { formats: ['Q4_K'] });
  const plan = { ...planFor(graph, false), passTokens: 160 };
  const passes = await loadPasses(new Gpu(device), plan);
  // The last layer runs on the draws alone, so each token has one.
  const lengths = kernel === 'matvec' ? [1, 2, 3, 11] : [140];
  let start = 0;
  const rows = lengths.map((length): PassRow => {
    const ids = range(start, length).map((at) => (37 * at) % plan.vocabulary);
    const draws = ids.slice(-passes.maxDraws).map((id) => ({ id }));
    return { ids, start: (start += length) - length, pages: range(0, 9), draws };
  });
  const runOn = async (backend: Backend, count: number): Promise<Choice[]> => {
    backend.reserve(9);
    const choices: Choice[] = [];
    for (const row of rows.slice(0, count)) choices.push(...(await backend.run([row]))[0]);
    return choices;
  };
  const expected = await runOn(new ReferenceBackend(plan), rows.length);
  for (const [at, tile] of candidatesOn(device, false)[kernel].entries()) {
    // The widths differ alike for every tile, so one tile tries them all.
    const backend = backendOver(passes, { ...PLAIN_TILES, [kernel]: tile });
    const found = await runOn(backend, at === 1 ? rows.length : 1);
    expectAllAlike(found, expected.slice(0, found.length), plan, describeTile(tile));
  }
  device.destroy();
}

/** SmolLM3's heads and formats, in one narrow layer. */
export async function checkReads(findAdapter: FindAdapter): Promise<void> {
  const { device } = await openWatched(findAdapter, { hasEverything: true });
  const config = { ...AWKWARD, ...WIDE, num_hidden_layers: 1, num_key_value_heads: 1 };
  const graph = seededGraph({ ...config, hidden_size: 512 }, { formats: ['Q6_K', 'Q4_K', 'Q4_K'] });
  const plan = { ...planFor(graph, false), passTokens: 512, contextLength: 600 };
  const reads = await countReads(device, plan, PLAIN_TILES, { length: 512, products: 1 });
  expect(reads.perToken).to.be.within(1, 1.1);
  // A row of Q6_K is padded to whole vectors.
  expect(reads.perChunk).to.be.within(8, 8.1);
  device.destroy();
}

/** A driver that rejects a fast shader or gets it wrong leads to the plain tiles, with the reason. */
export async function checkTuner(findAdapter: FindAdapter): Promise<void> {
  const { device } = await openWatched(findAdapter, { hasEverything: true });
  const plan = { ...planFor(headOnly('Q4_K').graph, false), passTokens: 40 };
  const tuneWith = async (spoil: (wgsl: string) => string): ReturnType<typeof tune> => {
    const gpu = new Gpu(device);
    const kernel = gpu.kernel.bind(gpu);
    gpu.kernel = (wgsl) => kernel(wgsl.includes('fn addRuns') ? spoil(wgsl) : wgsl);
    return tune(await loadPasses(gpu, plan));
  };
  const sound = await tuneWith((wgsl) => wgsl);
  expect(sound.failure).to.equal(undefined);
  expect(candidatesOn(device, false).matvec).to.deep.include(sound.tiles.matvec);
  expect(
    await tuneWith((wgsl) => wgsl.replace('sums += partSums[at]', 'sums = partSums[at]')),
  ).to.eql({ tiles: PLAIN_TILES, failure: 'They computed wrong results.' });
  const refused = await tuneWith((wgsl) => `${wgsl} nonsense`);
  expect(refused.tiles).to.eql(PLAIN_TILES);
  expect(refused.failure).to.match(/^The driver refused them/);
  device.destroy();
}

/** Replies that the GPU feeds forward by itself equal those for which it waits for each token. */
export async function checkLookAhead(findAdapter: FindAdapter): Promise<void> {
  const { device } = await openWatched(findAdapter);
  const plan = planFor(seededGraph({ ...AWKWARD, num_hidden_layers: 1, vocab_size: 40 }));
  const backend = await createGpuBackend(device, plan);
  // Each pass makes one upload. This notes how many had been queued when each token arrived.
  let passes = 0;
  let queued: number[] = [];
  watch(device.queue, 'writeBuffer', () => passes++);
  const sampling = { temperature: 1, topK: 0, topP: 0.95, repetitionPenalty: 3 };

  async function write(ahead: number, lengths: number[], maxTokens?: number): Promise<Choice[][]> {
    const limits = { rows: 8, chunk: 64, cacheBytes: plan.cacheBytes, ahead };
    const decoder = new PagedDecoder(backend, limits, 1, undefined);
    const scheduler = new Scheduler(decoder, async () => {});
    [passes, queued] = [0, []];
    const jobs = lengths.map(async (length, job) => {
      const [ids, choices] = [range(job, 2), [] as Choice[]];
      await scheduler.run({
        ids,
        firstWanted: 1,
        maxLength: 2 + (maxTokens ?? length),
        background: false,
        inputs: { taps: [0] },
        drawAfter: (at, all) => ({
          sampling,
          point: createRandom(100 * job + at).float(),
          recentIds: [...new Set(all.slice(Math.max(0, at - 5), at + 1))],
        }),
        consume(choice) {
          queued.push(passes);
          if (choices.push(choice) < length) ids.push(choice.id);
        },
      });
      return choices;
    });
    return Promise.all(jobs);
  }

  const waited = await write(0, [20, 7, 17]);
  for (const ahead of [1, 3]) {
    // Rows that end before their limit leave passes behind that nothing reads.
    expect(await write(ahead, [20, 7, 17], 40)).to.eql(waited);
    expect(await write(ahead, [20])).to.eql(waited.slice(0, 1));
    expect(queued).to.eql(range(1, 20).map((token) => Math.min(20, token + ahead)));
  }
  device.destroy();
}
