// Checks, counts and times our WebGPU kernels on seeded weights: no model is downloaded.
// Usage: npm run bench:gpu -- [--kit FOLDER | --out FOLDER | --help]
import { Command } from 'commander';
import { readdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { printLine } from '../../cli/terminal.ts';
import { badInput } from '../../src/engine/fault.ts';
import { buildPage, inBrowser, type PageSource } from '../speed/browser.ts';
import { runCommand } from '../speed/command.ts';
import { writeKit } from './kit.ts';
import { addSuiteOptions, printReport } from './options.ts';
import type { GpuOptions } from './report.ts';

interface Options extends GpuOptions {
  json?: boolean;
  out?: string;
  kit?: string;
}

const PAGE: PageSource = { root: new URL('page', import.meta.url) };

async function emptyFolder(given: string): Promise<string> {
  const folder = resolve(given);
  if ((await readdir(folder).catch(() => [])).length === 0) return folder;
  throw badInput(`${folder} is not empty. Name a new folder.`);
}

async function run({ json, out, kit, ...options }: Options): Promise<void> {
  if (kit) {
    const megabytes = Math.ceil((await writeKit(await emptyFolder(kit))) / 1e6);
    return printLine(
      `Copy ${kit} (${megabytes} MB) to a Linux machine with a GPU and Vulkan, and run "sh run" in it.`,
    );
  }
  if (out) {
    await buildPage(PAGE, await emptyFolder(out));
    return printLine(
      `Copy ${out} to the machine with the GPU, run "python3 -m http.server -b 127.0.0.1" or any static server in it, and open http://127.0.0.1:8000/.`,
    );
  }
  const report = await inBrowser(PAGE, { device: 'webgpu' }, (page) => {
    page.on('console', (message) => message.type() === 'info' && printLine(message.text()));
    return page.evaluate((given) => gpuBench.run(given), options);
  });
  printReport(report, json);
}

await runCommand(
  addSuiteOptions(new Command('bench:gpu'))
    .option('--kit <folder>', 'write a kit there, for a Linux machine with no browser or Node')
    .option('--out <folder>', 'write the page there, to run in any browser')
    .action(run),
);
