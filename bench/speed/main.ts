// Times the app's engine beside each baseline, in one browser run. docs/speed.md has the method.
// Usage: npm run bench -- [--only NAMES] [--rounds N] [--device wasm|webgpu] [--json]
import type { Page } from '@playwright/test';
import { Command } from 'commander';
import { integerIn, listOf, oneOf } from '../../cli/options.ts';
import { printJson, printLine } from '../../cli/terminal.ts';
import { agreementOf, figure, withRange } from '../../src/lab/speed/wording.ts';
import type { Precision } from '../../src/engine/model.ts';
import { inBrowser, type BrowserOptions } from './browser.ts';
import { describeMachine, runCommand } from './command.ts';
import { ensureGguf } from './gguf.ts';
import { idleCores } from './idle.ts';
import { BENCH_PAGE, loadInPage } from './open.ts';
import { MODEL, PLAN, ROW_NAMES, type RowName } from './plan.ts';
import { faultsOf, printReport, type Report } from './report.ts';

interface Options extends BrowserOptions {
  only?: RowName[];
  rounds?: number;
  precision: Precision;
  json?: boolean;
}

async function run(options: Options): Promise<void> {
  const began = performance.now();
  const names = options.only ?? ROW_NAMES;
  const gguf = names.includes('peer') ? await ensureGguf(MODEL) : '';
  const report = await inBrowser(BENCH_PAGE, options, async (page, browser): Promise<Report> => {
    const { model, processor } = await loadInPage(page, { ...options, id: MODEL });
    const rows: Report['rows'] = [];
    for (const name of names) rows.push(await measureRow(page, name, gguf, options));
    return {
      ratios: Object.fromEntries(rows.map(({ name, ratio }) => [name, ratio.median])),
      rows,
      model,
      processor,
      machine: describeMachine(),
      browser,
      seconds: Math.round((performance.now() - began) / 1000),
    };
  });
  if (options.json) printJson(report);
  else printReport(report);
  const faults = report.rows.flatMap(faultsOf);
  if (faults.length > 0) throw new Error(faults.join(' '));
}

async function measureRow(
  page: Page,
  name: RowName,
  gguf: string,
  { rounds = PLAN[name].rounds }: Options,
): Promise<Report['rows'][number]> {
  const began = performance.now();
  const row = await page.evaluate((given) => bench.measure(...given), [
    name,
    rounds,
    gguf,
  ] as const);
  const idle = await idleCores(page);
  const seconds = Math.round((performance.now() - began) / 1000);
  const times = `${figure(row.ours.median)} against ${figure(row.baseline.median)} ${row.unit}`;
  printLine(`${name}: ${withRange(row.ratio)}, ${times}, ${agreementOf(row)}, in ${seconds} s`);
  return { ...row, target: PLAN[name].target, idleCores: idle };
}

await runCommand(
  new Command('bench')
    .description(`times ${MODEL} in a browser, beside each baseline`)
    .option('--only <names>', `some of ${ROW_NAMES.join(',')}`, listOf(oneOf(ROW_NAMES)))
    .option('--rounds <n>', "in place of each row's own number", integerIn(1, 1000))
    .option('--device <device>', 'wasm or webgpu', oneOf(['wasm', 'webgpu']), 'wasm')
    .option('--precision <precision>', 'f32 or q8', oneOf(['f32', 'q8']), 'f32')
    .option('--keep', "keep the browser's converted model for the next run")
    .option('--json', 'print {ratios, rows, ...} in place of the table')
    .action(run),
);
