import type { Side, Spread } from '../../src/lab/speed/interleave.ts';
import type { Size } from '../../src/lab/speed/row.ts';
import { withRange } from '../../src/lab/speed/wording.ts';
import type { Adapter } from '../../src/models/device.ts';
import type { Precision } from '../../src/reflection/model.ts';
import type { Traffic } from './page/traffic.ts';
import type { ShapeName } from './shapes.ts';

export interface GpuReport {
  /** Empty on a software adapter. */
  ratios: { decode?: number };
  /** In milliseconds a token; null where a software adapter would take too long. */
  times: Record<Side | 'ratio', Spread> | null;
  /** For each token. */
  traffic: Record<Side, Traffic>;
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
    line(
      COUNTS[key],
      ...[traffic.ours, traffic.baseline].map((side) => Math.round(side[key]).toLocaleString('en')),
    ),
  );
  return [
    `Seeded weights of shape ${report.shape} at ${report.precision}, ${size.tokens} tokens after ${size.context}`,
    `${adapter.name}, ${adapter.f16 ? 'with' : 'without'} shader-f16; ${report.browser}`,
    '',
    line('For each token', 'Ours, with records', 'Transformers.js'),
    ...counts,
    ...(times ? [line('Milliseconds', withRange(times.ours), withRange(times.baseline))] : []),
    '',
    adapter.isSoftware
      ? 'This adapter imitates a GPU on the CPU: its counts hold, but its times mean nothing.'
      : `Our tokens a second over theirs: ${withRange(times!.ratio)}.`,
    report.agrees ? 'Both wrote the same tokens.' : 'THE TWO WROTE DIFFERENT TOKENS.',
  ].join('\n');
}
