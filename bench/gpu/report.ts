import type { Side, Spread } from '../../src/lab/speed/interleave.ts';
import type { Size } from '../../src/lab/speed/row.ts';
import { withRange } from '../../src/lab/speed/wording.ts';
import type { Adapter } from '../../src/models/device.ts';
import type { Precision } from '../../src/engine/model.ts';
import type { Traffic } from './page/traffic.ts';
import type { ShapeName } from './shapes.ts';

/** Ours on a converted checkpoint, ours on a ready export, and the library's own on that graph. */
export const LOOPS = ['kernels', 'export', 'stock'] as const;
export type Loop = (typeof LOOPS)[number];
export const LOOP_NAMES: Record<Loop, string> = {
  kernels: 'our kernels',
  export: 'our export loop',
  stock: 'Transformers.js',
};

export type Times = Record<Side | 'ratio', Spread>;

export interface GpuReport {
  /** Empty on a software adapter. */
  ratios: { decode?: number; decodeExport?: number };
  /** In milliseconds a token; null where a software adapter would take too long. */
  times: Record<Exclude<Loop, 'stock'>, Times> | null;
  /** For each token. */
  traffic: Record<Loop, Traffic>;
  agrees: boolean;
  shape: ShapeName;
  precision: Precision;
  size: Size;
  adapter: Adapter;
  browser: string;
}

const COUNTS: Record<keyof Traffic, string> = {
  dispatches: 'Dispatches',
  submits: 'Submits',
  bytesUploaded: 'Bytes uploaded',
  bytesReadBack: 'Bytes read back',
};

export function describeReport(report: GpuReport): string {
  const { times, traffic, adapter, size } = report;
  const line = (label: string, ...cells: string[]): string =>
    label.padEnd(16) + cells.map((cell) => cell.padStart(22)).join('');
  const counts = (Object.keys(COUNTS) as (keyof Traffic)[]).map((key) =>
    line(COUNTS[key], ...LOOPS.map((loop) => Math.round(traffic[loop][key]).toLocaleString('en'))),
  );
  const timed = times && [
    line(
      'Milliseconds',
      ...[times.kernels.ours, times.export.ours, times.kernels.baseline].map(withRange),
    ),
    line('Times as fast', ...[times.kernels.ratio, times.export.ratio].map(withRange)),
  ];
  return [
    `Seeded weights of shape ${report.shape} at ${report.precision}, ${size.tokens} tokens after ${size.context}`,
    `${adapter.name}, ${adapter.f16 ? 'with' : 'without'} shader-f16; ${report.browser}`,
    '',
    line('For each token', ...LOOPS.map((loop) => LOOP_NAMES[loop])),
    ...counts,
    ...(timed ?? []),
    '',
    ...(adapter.isSoftware
      ? ['This adapter imitates a GPU on the CPU: its counts hold, but its times mean nothing.']
      : []),
    report.agrees ? 'All three wrote the same tokens.' : 'THEY WROTE DIFFERENT TOKENS.',
  ].join('\n');
}
