// All that the benchmark does, for a page and for the kit alike. docs/gpu.md has the method.
import { sum } from 'simple-statistics';
import { cacheBytesPerToken, type BackendPlan } from '../../src/engine/backends/backend.ts';
import { isSoftware, nameOf, openDevice } from '../../src/engine/backends/webgpu/adapter.ts';
import { backendOver, loadPasses } from '../../src/engine/backends/webgpu/backend.ts';
import { measureBandwidth } from '../../src/engine/backends/webgpu/bandwidth.ts';
import { Gpu } from '../../src/engine/backends/webgpu/device.ts';
import type { Passes } from '../../src/engine/backends/webgpu/passes.ts';
import { GPU_CHECKS } from '../../src/engine/backends/webgpu/testing/checks.ts';
import { watch, type FindAdapter } from '../../src/engine/backends/webgpu/testing/harness.ts';
import { countReads } from '../../src/engine/backends/webgpu/testing/reads.ts';
import { describeTile, PLAIN_TILES, type Tiles } from '../../src/engine/backends/webgpu/tiles.ts';
import {
  seededRow,
  timeDispatches,
  timeTiles,
  tune,
} from '../../src/engine/backends/webgpu/tuner.ts';
import { messageOf } from '../../src/engine/fault.ts';
import { GREEDY, type Sampling } from '../../src/engine/model.ts';
import { createRandom } from '../../src/engine/random.ts';
import { range } from '../../src/engine/runtime/decoder.ts';
import { PagedDecoder } from '../../src/engine/runtime/paged-decoder.ts';
import { Scheduler } from '../../src/engine/runtime/scheduler.ts';
import { seededGraph } from '../../src/engine/testing/seeded-graph.ts';
import { spreadOf } from '../../src/lab/experiments/speed/timing.ts';
import type { GpuOptions, GpuReport, KernelTime, Timings, Traffic } from './report.ts';
import { SHAPES } from './shapes.ts';

export type Say = (line: string) => void;

/** The replies to time: their prompt's length, how many there are, and their length. */
interface Load {
  context: number;
  rows: number;
  tokens: number;
  sampling: Sampling;
}

const CHUNK = 512;
const MAX_ROWS = 16;
const USUAL: Load = { context: CHUNK, rows: 1, tokens: 48, sampling: GREEDY };
const LOADS: Record<string, Partial<Load>> = {
  'One reply': {},
  'Top-p 0.95 at 0.6': { sampling: { temperature: 0.6, topK: 0, topP: 0.95 } },
  'After 4,096 tokens': { context: 4096 },
  '4 replies at once': { rows: 4, tokens: 24 },
  '16 replies at once': { rows: MAX_ROWS, tokens: 12 },
};

export async function runSuite(
  findAdapter: FindAdapter,
  options: GpuOptions,
  say: Say,
): Promise<GpuReport> {
  const { precision, shape = precision === 'f32' ? '135m' : '3b' } = options;
  const device = await openDevice(await findAdapter());
  const info = device.adapterInfo;
  const isTimed = options.timeSoftware || !isSoftware(info);
  const checks = options.checks ? await runChecks(findAdapter, say) : {};

  say('Making and loading the weights…');
  const graph = seededGraph(SHAPES[shape], { precision });
  const sizes = { passTokens: CHUNK + MAX_ROWS, contextLength: 8192, cacheBytes: 2 ** 30 };
  const plan = { graph, vocabulary: graph.logits.width, isExact: precision === 'f32', ...sizes };
  const bandwidth = isTimed ? await measureBandwidth(device) : 0;
  const passes = await loadPasses(new Gpu(device), plan);
  const timings = isTimed ? await timeAll(passes, bandwidth, options.rounds, say) : null;
  const tiles = timings?.tuning.tiles ?? PLAIN_TILES;
  say('Counting…');
  const traffic = await countTraffic(passes, tiles);
  passes.gpu.dispose();
  // A software adapter would take minutes over a whole layer's four products.
  const products = isSoftware(info) ? 2 : 4;
  const reads = await countReads(device, plan, tiles, { length: CHUNK, products });
  const features = ['shader-f16', 'subgroups'].filter((name) => device.features.has(name));
  device.destroy();
  return {
    shape,
    precision,
    adapter: { name: nameOf(info), isSoftware: isSoftware(info), features },
    checks,
    traffic,
    reads,
    timings,
    msPerToken: timings?.decode[0].msPerStep ?? null,
  };
}

async function runChecks(findAdapter: FindAdapter, say: Say): Promise<GpuReport['checks']> {
  const outcomes: GpuReport['checks'] = {};
  for (const [name, check] of Object.entries(GPU_CHECKS)) {
    outcomes[name] = await check(findAdapter).then(() => null, messageOf);
    say(`${outcomes[name] ? 'FAILED' : 'Passed'}: ${name}`);
  }
  return outcomes;
}

async function timeAll(
  passes: Passes,
  bandwidth: number,
  rounds: number,
  say: Say,
): Promise<Timings> {
  say('Timing the tiles…');
  const began = performance.now();
  const tuning = await tune(passes);
  const tuningMs = performance.now() - began;
  const sweep: Timings['sweep'] = [];
  for (const kernel of ['matvec', 'matmul'] as const) {
    // The tuning has reported a tile that the driver refuses.
    for (const { tile, ms } of await timeTiles(passes, kernel).catch(() => [])) {
      sweep.push({ kernel, tile: describeTile(tile), ms });
    }
  }

  say('Timing prefill and decode…');
  const scheduler = schedulerOver(passes, tuning.tiles);
  const repeated = async (measure: () => Promise<number>): Promise<Timings['prefill']> => {
    const values: number[] = [];
    while (values.length <= rounds) values.push(await measure());
    return spreadOf(values.slice(1));
  };
  const prefill = await repeated(async () => {
    scheduler.forget();
    const began = performance.now();
    const [first] = await write(scheduler, passes.plan, { ...USUAL, tokens: 1 });
    return (1000 * CHUNK) / (first - began);
  });
  const decode: Timings['decode'] = [];
  for (const [name, changes] of Object.entries(LOADS)) {
    const load = { ...USUAL, ...changes };
    const msPerStep = await repeated(async () => {
      // The first steps of a batch are those in which its rows join.
      const times = (await write(scheduler, passes.plan, load)).slice(2);
      return (times.at(-1)! - times[0]) / (times.length - 1);
    });
    const cached = (load.context + load.tokens / 2) * cacheBytesPerToken(passes.plan);
    const share = (1000 * (passes.weightBytes + cached)) / msPerStep.median / bandwidth;
    decode.push({ name, rows: load.rows, msPerStep, share });
  }

  say('Timing each kernel…');
  const kernels = {
    decode: await timeKernels(passes, tuning.tiles, CHUNK, 1),
    prefill: await timeKernels(passes, tuning.tiles, 0, CHUNK),
  };
  return { bandwidth, tuning, tuningMs, sweep, prefill, decode, kernels };
}

/** Each kind of dispatch is timed over all the layers, so that no cache holds its weights. */
async function timeKernels(
  passes: Passes,
  tiles: Tiles,
  start: number,
  length: number,
): Promise<KernelTime[]> {
  const row = seededRow(passes, start, length, 1);
  const steps = await passes.stepsFor(passes.sizeOf([row]), tiles);
  const used = steps
    .map(({ dispatch }) => dispatch)
    .filter(({ tapLayer }) => tapLayer === undefined);
  const times: KernelTime[] = [];
  for (const label of new Set(used.map((dispatch) => dispatch.label))) {
    const alike = used.filter((dispatch) => dispatch.label === label);
    const rowsOf = (rows: string): number => (rows === 'tokens' ? length : 1);
    times.push({
      label,
      dispatches: alike.length,
      ms: await timeDispatches(passes, alike, [row], tiles),
      bytes: sum(alike.map(({ weightBytes = 0 }) => weightBytes)),
      products: sum(
        alike.map((each) => rowsOf(each.rows) * (each.products?.(start + length / 2) ?? 0)),
      ),
    });
  }
  return times;
}

/** What one more token of a reply costs, from the difference between a short reply and a longer one. */
async function countTraffic(passes: Passes, tiles: Tiles): Promise<Traffic> {
  const { device } = passes.gpu;
  const scheduler = schedulerOver(passes, tiles);
  const live = { dispatches: 0, submits: 0, bytesUploaded: 0, bytesReadBack: 0, idleWaits: 0 };
  let queued = 0;
  watch(device.queue, 'submit', (_, [list]) => (live.submits += (list as unknown[]).length));
  watch(
    device.queue,
    'writeBuffer',
    (_, [, , words]) => (live.bytesUploaded += (words as Uint32Array).byteLength),
  );
  watch(passes, 'run', (_, [steps]) => {
    live.dispatches += (steps as unknown[]).length;
    queued++;
  });
  watch(
    passes.gpu,
    'read',
    (reading) =>
      void (reading as Promise<ArrayBuffer>).then(
        (bytes) => (live.bytesReadBack += bytes.byteLength),
      ),
  );
  const costOf = async (tokens: number): Promise<Traffic> => {
    const before = { ...live };
    scheduler.forget();
    // A wait is idle if the token arrives with no later pass in the queue.
    await write(
      scheduler,
      passes.plan,
      { ...USUAL, context: 1, tokens },
      () => (live.idleWaits += Number(--queued === 0)),
    );
    return difference(live, before);
  };
  await costOf(1);
  const short = await costOf(2);
  return difference(await costOf(3), short);
}

function difference(a: Traffic, b: Traffic): Traffic {
  const keys = Object.keys(a) as (keyof Traffic)[];
  return Object.fromEntries(keys.map((key) => [key, a[key] - b[key]])) as Traffic;
}

function schedulerOver(passes: Passes, tiles: Tiles): Scheduler {
  const { plan, maxDraws: draws } = passes;
  const backend = backendOver(passes, tiles);
  const { cacheBytes } = plan;
  const limits = { rows: MAX_ROWS, chunk: CHUNK, cacheBytes, draws, ahead: backend.ahead };
  const decoder = new PagedDecoder(backend, limits, cacheBytesPerToken(plan), undefined);
  return new Scheduler(decoder, async () => {});
}

/** Writes replies to one seeded prompt. Returns the times at which the first got its tokens. */
async function write(
  scheduler: Scheduler,
  { vocabulary }: BackendPlan,
  { context, rows, tokens, sampling }: Load,
  onToken?: () => void,
): Promise<number[]> {
  const random = createRandom(1);
  const prompt = range(0, context).map(() => random.int(0, vocabulary - 1));
  const points = range(0, tokens).map(random.float);
  const times: number[] = [];
  const replies = range(0, rows).map((row) => {
    const ids = [...prompt];
    return scheduler.run({
      ids,
      firstWanted: context - 1,
      maxLength: context + tokens,
      background: false,
      inputs: {},
      drawAfter: (at) => ({ sampling, point: points[at + 1 - context] }),
      consume({ id }) {
        onToken?.();
        if (row === 0) times.push(performance.now());
        if (ids.length + 1 < context + tokens) ids.push(id);
      },
    });
  });
  await Promise.all(replies);
  return times;
}
