import type { Reads } from '../../src/engine/backends/webgpu/testing/reads.ts';
import { describeTile, type Tiles, type Tuning } from '../../src/engine/backends/webgpu/tiles.ts';
import { figure, withRange } from '../../src/lab/experiments/speed/measure.ts';
import type { Spread } from '../../src/lab/experiments/speed/timing.ts';
import { aligned } from '../../src/lab/runs/labels.ts';
import type { ShapeName } from './shapes.ts';

export interface GpuOptions {
  shape?: ShapeName;
  precision: 'f32' | 'q8' | 'q4';
  rounds: number;
  checks: boolean;
  timeSoftware?: boolean;
}

const COUNTS = {
  dispatches: 'Dispatches',
  submits: 'Submits',
  bytesUploaded: 'Bytes uploaded',
  bytesReadBack: 'Bytes read back',
  idleWaits: 'Waits that idle the GPU',
};

/** For each token. */
export type Traffic = Record<keyof typeof COUNTS, number>;

export interface KernelTime {
  label: string;
  dispatches: number;
  ms: number;
  bytes: number;
  products: number;
}

export interface Timings {
  /** Bytes a second. */
  bandwidth: number;
  tuning: Tuning;
  tuningMs: number;
  sweep: { kernel: keyof Tiles; tile: string; ms: number }[];
  /** Tokens a second. */
  prefill: Spread;
  decode: { name: string; rows: number; msPerStep: Spread; share: number }[];
  kernels: Record<'decode' | 'prefill', KernelTime[]>;
}

export interface GpuReport extends Required<Pick<GpuOptions, 'shape' | 'precision'>> {
  adapter: { name: string; isSoftware: boolean; features: string[] };
  /** The message of each check that failed, and null for each that passed. */
  checks: Record<string, string | null>;
  traffic: Traffic;
  reads: Reads;
  /** These two are null on a software adapter. */
  timings: Timings | null;
  msPerToken: Spread | null;
}

export function failuresOf({ checks }: GpuReport): string[] {
  return Object.entries(checks).flatMap(([name, failure]) =>
    failure ? `${name}: ${failure}` : [],
  );
}

export function describeReport(report: GpuReport): string {
  const { adapter, checks, traffic, reads, timings } = report;
  const failures = failuresOf(report);
  const count = Object.keys(checks).length;
  return [
    [
      `Seeded weights of shape ${report.shape} at ${report.precision}`,
      `${adapter.name}, with ${adapter.features.join(' and ') || 'no optional feature'}`,
      ...(count > 0 ? [`${count - failures.length} of ${count} checks passed`, ...failures] : []),
      ...(adapter.isSoftware
        ? ['This adapter imitates a GPU: its counts hold, and no time would.']
        : []),
    ],
    aligned([
      ['For each token', ''],
      ...Object.entries(COUNTS).map(([key, name]) => [name, String(traffic[key as keyof Traffic])]),
      ['Reads over the weights and cache in use', reads.perToken.toFixed(3)],
      ['Passes over the weights, for 512 tokens', reads.perChunk.toFixed(2)],
    ]),
    ...(timings ? describeTimings(timings) : []),
  ]
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function describeTimings(timings: Timings): string[][] {
  const { bandwidth, tuning, prefill, decode, kernels } = timings;
  const perSecond = (amount: number, ms: number): string =>
    amount ? figure(amount / ms / 1e6) : '';
  return [
    [
      `Bandwidth: ${figure(bandwidth / 1e9)} GB/s`,
      `Prefill: ${withRange(prefill)} tokens/s, ${figure((prefill.median * decode[0].msPerStep.median) / 1000)} times decode`,
    ],
    aligned([
      ['Decode', 'ms a step', 'tokens/s', 'of bandwidth'],
      ...decode.map(({ name, rows, msPerStep, share }) => [
        name,
        withRange(msPerStep),
        figure((1000 * rows) / msPerStep.median),
        `${Math.round(100 * share)}%`,
      ]),
    ]),
    ...Object.entries(kernels).map(([phase, times]) =>
      aligned([
        [`Kernels of ${phase}`, 'dispatches', 'ms', 'GB/s', 'GFLOP/s'],
        ...times.map(({ label, dispatches, ms, bytes, products }) => [
          label,
          String(dispatches),
          figure(ms),
          perSecond(bytes, ms),
          perSecond(2 * products, ms),
        ]),
      ]),
    ),
    [
      ...aligned([
        ['Tile', 'ms'],
        ...timings.sweep.map(({ kernel, tile, ms }) => [`${kernel}: ${tile}`, figure(ms)]),
      ]),
      `Chosen in ${figure(timings.tuningMs / 1000)} s: ${Object.values(tuning.tiles).map(describeTile).join('; ')}. ${tuning.failure ?? ''}`,
    ],
  ];
}
