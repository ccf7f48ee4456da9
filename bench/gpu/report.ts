import type { Adapter } from '../../src/engine/hosts/browser/device.ts';
import type { Size, Spread } from '../../src/lab/experiments/speed/timing.ts';
import { withRange } from '../../src/lab/experiments/speed/measure.ts';
import type { Traffic } from './page/traffic.ts';
import type { ShapeName } from './shapes.ts';

export interface GpuOptions {
  shape: ShapeName;
  precision: 'f32' | 'q8' | 'q4';
  rounds: number;
}

export interface GpuReport extends GpuOptions {
  /** Null on a software adapter. */
  msPerToken: Spread | null;
  /** For each token. */
  traffic: Traffic;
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
  const { msPerToken, traffic, adapter, size } = report;
  const line = (label: string, cell: string): string => label.padEnd(16) + cell.padStart(22);
  const counts = (Object.keys(COUNTS) as (keyof Traffic)[]).map((key) =>
    line(COUNTS[key], Math.round(traffic[key]).toLocaleString('en')),
  );
  return [
    `Seeded weights of shape ${report.shape} at ${report.precision}, ${size.tokens} tokens after ${size.context}`,
    `${adapter.name}, ${adapter.f16 ? 'with' : 'without'} shader-f16; ${report.browser}`,
    '',
    'For each token',
    ...counts,
    msPerToken
      ? line('Milliseconds', withRange(msPerToken))
      : 'This adapter imitates a GPU on the CPU: its counts hold, but it is not timed.',
  ].join('\n');
}
