import { wrap, type Remote } from 'comlink';
import { interleave, summariseRounds, type Trial } from '../../../src/lab/speed/interleave.ts';
import { REST_MS } from '../../../src/lab/speed/measure.ts';
import { detectDevice, type Adapter } from '../../../src/models/device.ts';
import { createRandom } from '../../../src/engine/random.ts';
import {
  describeReport,
  LOOP_NAMES,
  LOOPS,
  type GpuReport,
  type Loop,
  type Times,
} from '../report.ts';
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
  const workers = LOOPS.map(
    () => new Worker(new URL('./side.worker.ts', import.meta.url), { type: 'module' }),
  );
  const failure = new Promise<never>((_, reject) => {
    for (const worker of workers) worker.onerror = ({ message }) => reject(new Error(message));
  });
  const [kernels, exported, stock] = workers.map((worker) => wrap<SideApi>(worker));
  const loops = { kernels, export: exported, stock };
  try {
    return await Promise.race([compare(loops, adapter, options, say), failure]);
  } finally {
    for (const worker of workers) worker.terminate();
  }
}

async function compare(
  loops: Record<Loop, Remote<SideApi>>,
  adapter: Adapter,
  { shape, precision, rounds: count }: GpuOptions,
  say: Say,
): Promise<GpuReport> {
  say('Making the weights…');
  const checkpoint = { ...(await loops.kernels.seed(shape)), device: 'webgpu', precision } as const;
  say('Converting and loading them…');
  const exported = {
    ...checkpoint,
    ...(await loops.kernels.exportOf(checkpoint)),
    precision: null,
  };
  for (const loop of LOOPS) await loops[loop].load(loop, loop === 'export' ? exported : checkpoint);

  const size = adapter.isSoftware ? IN_SOFTWARE : ON_HARDWARE;
  const random = createRandom(1);
  const ids = Array.from({ length: size.context }, () =>
    random.int(0, SHAPES[shape].vocab_size - 1),
  );
  const outputs = new Set<string>();
  const timing = (loop: Loop) => async (): Promise<Trial> => {
    const { msPerToken: ms, output } = await loops[loop].time(ids, size.tokens);
    outputs.add(output);
    return { ms, output };
  };
  const rest = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, REST_MS));
  const besideStock = async (loop: Loop): Promise<Times> => {
    say(`Timing ${LOOP_NAMES[loop]}…`);
    const match = { ours: timing(loop), baseline: timing('stock') };
    const [, ...rounds] = await interleave([match], 1 + count, rest);
    return summariseRounds(rounds);
  };
  const times =
    adapter.isSoftware && shape !== 'tiny'
      ? null
      : { kernels: await besideStock('kernels'), export: await besideStock('export') };

  const traffic = {} as GpuReport['traffic'];
  for (const loop of LOOPS) {
    say(`Counting ${LOOP_NAMES[loop]}…`);
    const counted = await loops[loop].count(ids, size.tokens);
    traffic[loop] = counted.traffic;
    outputs.add(counted.output);
  }
  return {
    ratios:
      times && !adapter.isSoftware
        ? { decode: times.kernels.ratio.median, decodeExport: times.export.ratio.median }
        : {},
    times,
    traffic,
    agrees: outputs.size === 1,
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
