// Times and counts a token's work in our WebGPU kernels, on seeded weights: no model is downloaded.
// Usage: npm run bench:gpu -- [--shape 135m|tiny] [--precision f32|q8|q4] [--rounds N] [--json] [--out FOLDER]
import { Command } from 'commander';
import { readdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { integerIn, oneOf } from '../../cli/options.ts';
import { printJson, printLine } from '../../cli/terminal.ts';
import { badInput } from '../../src/engine/fault.ts';
import { buildPage, inBrowser, type PageSource } from '../speed/browser.ts';
import { runCommand } from '../speed/command.ts';
import { describeReport, type GpuOptions } from './report.ts';
import { SHAPES } from './shapes.ts';

interface Options extends GpuOptions {
  json?: boolean;
  out?: string;
}

const PAGE: PageSource = { root: new URL('page', import.meta.url) };

async function writeFolder(folder: string): Promise<void> {
  if ((await readdir(folder).catch(() => [])).length > 0) {
    throw badInput(`${folder} is not empty. Name a new folder.`);
  }
  await buildPage(PAGE, folder);
  printLine(
    `Copy ${folder} to the machine with the GPU, run "python3 -m http.server -b 127.0.0.1" or any static server in it, and open http://127.0.0.1:8000/.`,
  );
}

async function run({ json, out, ...options }: Options): Promise<void> {
  if (out) return writeFolder(resolve(out));
  const report = await inBrowser(PAGE, { device: 'webgpu' }, (page) => {
    page.on('console', (message) => message.type() === 'info' && printLine(message.text()));
    return page.evaluate((given) => gpuBench.run(given), options);
  });
  if (json) printJson(report);
  else console.log(describeReport(report));
}

await runCommand(
  new Command('bench:gpu')
    .description('times and counts the work of a token on WebGPU')
    .option('--shape <shape>', '135m or tiny', oneOf(Object.keys(SHAPES)), '135m')
    .option('--precision <precision>', 'f32, q8 or q4', oneOf(['f32', 'q8', 'q4']), 'f32')
    .option('--rounds <n>', 'timed rounds', integerIn(1, 1000), 7)
    .option('--json', 'print {msPerToken, traffic, ...} in place of the table')
    .option('--out <folder>', 'write the page there, to run on another machine')
    .action(run),
);
