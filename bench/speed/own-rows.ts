// The rows that compare our engine with itself, without one of its techniques.
import { printLine } from '../../cli/terminal.ts';
import { badInput } from '../../src/engine/fault.ts';
import type { ModelInfo, Precision } from '../../src/engine/model.ts';
import { figure, withRange, type Measurement } from '../../src/lab/experiments/speed/measure.ts';
import { BENCH_PAGE, inBrowser, type BrowserOptions } from './browser.ts';
import { MODEL, OWN_ROWS, type OwnRowName } from './plan.ts';

export interface ReportRow extends Measurement {
  model: string;
  target: number | null;
}

export interface OwnOptions extends Pick<BrowserOptions, 'device' | 'keep'> {
  precision: Precision;
  rounds?: number;
}

export interface OwnResult {
  rows: ReportRow[];
  model: ModelInfo;
  processor: string;
  browser: string;
}

export function measureOwnRows(names: OwnRowName[], options: OwnOptions): Promise<OwnResult> {
  const { device, keep, precision } = options;
  return inBrowser(BENCH_PAGE, { device, keep }, async (page, browser) => {
    const { gpu, threads } = await page.evaluate(() => bench.detectDevice());
    if (device === 'webgpu' && !gpu) {
      throw badInput(
        'This browser offers no hardware GPU. Leave out --device, or run "npm run bench:gpu", which counts GPU work on a software adapter too.',
      );
    }
    printLine(`Loading ${MODEL}…`);
    const spec = { id: MODEL, revision: 'main', device, precision };
    const model = await page.evaluate((wanted) => bench.load(wanted), spec);
    const rows: ReportRow[] = [];
    for (const name of names) {
      const { target, rounds } = OWN_ROWS[name];
      const given = [name, options.rounds ?? rounds] as const;
      const row = await page.evaluate((both) => bench.measure(...both), given);
      rows.push({ ...row, model: MODEL, target });
      announce(rows.at(-1)!);
    }
    const processor = device === 'webgpu' ? `WebGPU on ${gpu!.name}` : `WASM on ${threads} threads`;
    return { rows, model, processor, browser };
  });
}

export function announce({ name, ratio, ours, baseline, unit }: ReportRow): void {
  const times = `${figure(ours.median)} against ${figure(baseline.median)} ${unit}`;
  printLine(`${name}: ${withRange(ratio)}, ${times}`);
}
