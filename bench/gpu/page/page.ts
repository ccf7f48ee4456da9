import { wrap, type Remote } from 'comlink';
import { interleave, summariseRounds, type Trial } from '../../../src/lab/speed/interleave.ts';
import { REST_MS } from '../../../src/lab/speed/measure.ts';
import { detectDevice, type Adapter } from '../../../src/models/device.ts';
import { createRandom } from '../../../src/reflection/random.ts';
import { describeReport, type GpuReport } from '../report.ts';
import { SHAPES, type ShapeName } from '../shapes.ts';
import type { SideApi } from './side.worker.ts';

export interface GpuOptions {
  shape: ShapeName;
  precision: 'f32' | 'q8';
  rounds: number;
}

type Say = (line: string) => void;

const ON_HARDWARE = { context: 512, tokens: 64 };
// A software adapter takes many seconds a step.
const IN_SOFTWARE = { context: 4, tokens: 3 };

async function run(options: GpuOptions, say: Say = console.info): Promise<GpuReport> {
  const { adapter } = await detectDevice();
  if (!adapter) {
    throw new Error('This browser offers no WebGPU adapter. Use a recent Chrome, on localhost.');
  }
  const workers = [0, 1].map(
    () => new Worker(new URL('./side.worker.ts', import.meta.url), { type: 'module' }),
  );
  const failure = new Promise<never>((_, reject) => {
    for (const worker of workers) worker.onerror = ({ message }) => reject(new Error(message));
  });
  const [ours, stock] = workers.map((worker) => wrap<SideApi>(worker));
  try {
    return await Promise.race([compare(ours, stock, adapter, options, say), failure]);
  } finally {
    for (const worker of workers) worker.terminate();
  }
}

async function compare(
  ours: Remote<SideApi>,
  stock: Remote<SideApi>,
  adapter: Adapter,
  { shape, precision, rounds: count }: GpuOptions,
  say: Say,
): Promise<GpuReport> {
  say('Making the weights…');
  const spec = { ...(await ours.seed(shape)), device: 'webgpu', precision } as const;
  say('Converting and loading them…');
  await ours.load('ours', spec);
  await stock.load('baseline', spec);

  const size = adapter.isSoftware ? IN_SOFTWARE : ON_HARDWARE;
  const random = createRandom(1);
  const ids = Array.from({ length: size.context }, () =>
    random.int(0, SHAPES[shape].vocab_size - 1),
  );
  const timing = (side: Remote<SideApi>) => async (): Promise<Trial> => {
    const { msPerToken: ms, output } = await side.time(ids, size.tokens);
    return { ms, output };
  };
  const rest = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, REST_MS));
  const isTimed = !adapter.isSoftware || shape === 'tiny';
  if (isTimed) say('Timing…');
  const match = { ours: timing(ours), baseline: timing(stock) };
  const [, ...rounds] = await interleave([match], isTimed ? 1 + count : 0, rest);
  const times = isTimed ? summariseRounds(rounds) : null;

  say('Counting…');
  const counted = [await ours.count(ids, size.tokens), await stock.count(ids, size.tokens)];
  return {
    ratios: times && !adapter.isSoftware ? { decode: times.ratio.median } : {},
    times,
    traffic: { ours: counted[0].traffic, baseline: counted[1].traffic },
    agrees: rounds.every(({ agrees }) => agrees) && counted[0].output === counted[1].output,
    shape,
    precision,
    size,
    adapter,
    browser: navigator.userAgent,
  };
}

const api = { run, describeReport };

declare global {
  var gpuBench: typeof api;
}

globalThis.gpuBench = api;
